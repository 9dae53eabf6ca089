//! The screen of a run in progress. It replays members on its own, so it cannot touch a result.

use std::time::Duration;

use ratatui::{
    buffer::Buffer,
    crossterm::event::KeyCode,
    layout::{Constraint, Layout, Rect, Size},
    style::Stylize,
    text::Line,
};

use super::{
    figures::brief,
    theme,
    widgets::{self, SidePanels, Stage},
    window::{Binding, Screen, bind, time_slice},
};
use crate::{
    experiment::Method,
    measure::JobControl,
    player::Model,
    replay::{Bulletin, Feed, Phase, Playback, PlaybackSpeed},
    report::wording::grouped,
};

/// How long an ended game stays in view.
const LAST_LOOK: Duration = Duration::from_secs(1);
/// From this height on there is room for the chart and the scorer together.
const TALL: u16 = 34;

/// Whose game is on the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Billing {
    generation: u64,
    /// An index into the generation, or `None` for its leader.
    member: Option<usize>,
}

pub(super) struct Live<'a> {
    feed: &'a Feed,
    control: &'a JobControl,
    bulletin: Bulletin,
    /// The member that the user picked, or `None` to follow the leader.
    picked: Option<usize>,
    billing: Billing,
    playback: Playback,
    ended_for: Duration,
    speed: PlaybackSpeed,
    panels: SidePanels,
    shows_scorer: bool,
}

impl<'a> Live<'a> {
    /// The screen, once the run has someone to show.
    pub fn new(feed: &'a Feed, control: &'a JobControl) -> Option<Self> {
        let bulletin = feed.read();
        let (billing, model) = cast(&bulletin, None)?;
        Some(Self {
            feed,
            control,
            picked: None,
            billing,
            playback: Playback::new(model, bulletin.seed, Some(bulletin.max_pieces)),
            ended_for: Duration::ZERO,
            speed: PlaybackSpeed::frugal(),
            panels: SidePanels::default(),
            shows_scorer: false,
            bulletin,
        })
    }

    fn show(&mut self, picked: Option<usize>) {
        if let Some((billing, model)) = cast(&self.bulletin, picked) {
            self.playback =
                Playback::new(model, self.bulletin.seed, Some(self.bulletin.max_pieces));
            (self.picked, self.billing) = (picked, billing);
            self.ended_for = Duration::ZERO;
        }
    }

    /// A new leader takes over the last one's game, since generations may pass faster than pieces.
    fn follow_leader(&mut self) {
        match cast(&self.bulletin, None) {
            Some((billing, _)) if billing == self.billing => {}
            Some((billing, leader)) if self.billing.member.is_none() => {
                self.playback.hand_over(leader);
                self.billing = billing;
            }
            _ => self.show(None),
        }
    }

    /// The members whose games have not all ended. Jobs are taken in order, member by member.
    fn alive(&self) -> usize {
        let (done, jobs) = self.control.jobs();
        let unfinished = self.control.models() as u64 * jobs.saturating_sub(done);
        unfinished.div_ceil(jobs.max(1)) as usize
    }

    fn draw_generation(&self, area: Rect, buffer: &mut Buffer) {
        let Bulletin { experiment, phase, generation, rows, .. } = &self.bulletin;
        let contestants = self.control.models();
        let limit = experiment.as_ref().and_then(|experiment| experiment.training.generations);
        let of = limit.map(|limit| format!(" of {limit}")).unwrap_or_default();
        let entry = |label: &str, text: String| {
            Line::from(vec![format!("{label:11}").fg(theme::MUTED), text.bold()])
        };
        let method = experiment.as_ref().map(|experiment| &experiment.method);
        let learns = method.and_then(Method::learning).is_some();
        let is_alone = matches!(method, Some(Method::Learn(_)));
        let activity = match phase {
            Phase::Opening | Phase::Playing if learns => entry("Now", "learning".into()),
            Phase::Opening | Phase::Playing => {
                let (alive, digits) = (self.alive(), contestants.to_string().len());
                let mut line = entry("Alive", format!("{alive:digits$} of {contestants} "));
                let room = usize::from(area.width).saturating_sub(line.width() + 4);
                line.extend(widgets::gauge(alive, contestants, room));
                line
            }
            Phase::Validating => entry("Now", "validating the leader".into()),
            Phase::Playoff => entry("Now", "the finalists play off".into()),
            Phase::Testing | Phase::Over => entry("Now", "testing the champion".into()),
        };
        let training = rows.last().map_or("-".into(), |row| match row.loss.filter(|_| is_alone) {
            Some(loss) => format!("{loss:.4}"),
            None => {
                format!("best {}, median {}", brief(row.best_fitness), brief(row.median_fitness))
            }
        });
        let latest = experiment.as_ref().and_then(|experiment| {
            Some(rows.iter().rev().find_map(|row| row.validation(experiment))?.result(experiment))
        });
        let validation = latest.map_or("-".into(), |result| {
            format!("{}{}", if result.is_bound { "at least " } else { "" }, brief(result.value))
        });
        let lines = vec![
            activity,
            entry(if is_alone { "Loss" } else { "Fitness" }, training),
            entry("Validation", validation),
            entry("Cap", format!("{} pieces", grouped(self.bulletin.max_pieces))),
        ];
        let mut frame = widgets::panel(&format!("Generation {generation}{of}"));
        if !self.bulletin.warnings.is_empty() {
            frame = frame.title_bottom(" warnings are kept until the end ".fg(theme::HIGHLIGHT));
        }
        widgets::card(frame, lines, area, buffer);
    }

    fn draw_chart(&self, area: Rect, buffer: &mut Buffer) {
        if let Some(experiment) = &self.bulletin.experiment {
            widgets::validation_chart(experiment, &self.bulletin.rows, area, buffer);
        }
    }
}

/// The picked member, or else the leader, or the first member while there is no leader yet.
fn cast(bulletin: &Bulletin, picked: Option<usize>) -> Option<(Billing, &Model)> {
    if let (None, Some((generation, leader))) = (picked, &bulletin.leader) {
        return Some((Billing { generation: *generation, member: None }, leader));
    }
    let index = picked.unwrap_or(0);
    let billing = Billing { generation: bulletin.generation, member: Some(index) };
    Some((billing, bulletin.members.get(index)?))
}

const KEYS: &[Binding] = &[
    bind("←→", "member", "watch another member of this generation"),
    bind("l", "leader", "follow the leader again"),
    bind("a", "activations", "show the scorer at work, or the chart"),
    bind("w", "weights", "show the weights, or the chart"),
    bind("+-", "speed", "the board faster or slower"),
    bind("space", "pause", "pause the board; the run goes on"),
    bind("↑↓", "", "scroll the weights"),
];

impl Screen for Live<'_> {
    fn keys(&self) -> &'static [Binding] {
        KEYS
    }

    fn title(&self) -> (String, String) {
        let name = self.bulletin.experiment.as_ref().map_or("", |experiment| &experiment.name);
        let who =
            self.billing.member.map_or("leader".into(), |index| format!("member {}", index + 1));
        let rules = self.playback.game().rules();
        (format!("{name} · {who} of generation {}", self.billing.generation), rules.to_string())
    }

    fn least_size(&self) -> Size {
        Stage::least_size(self.playback.game().rules())
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer) {
        let side = Stage::of_playback(&self.playback, &self.speed).draw(area, buffer);
        let [top, rest] =
            side.layout(&Layout::vertical([Constraint::Length(6), Constraint::Fill(1)]));
        self.draw_generation(top, buffer);
        let decision = self.playback.decision();
        if side.height >= TALL {
            let [chart, scorer] = rest.layout(&Layout::vertical([Constraint::Fill(1); 2]));
            self.draw_chart(chart, buffer);
            self.panels.draw_scorer(decision, scorer, buffer);
        } else if self.shows_scorer || self.panels.shows_weights {
            self.panels.draw_scorer(decision, rest, buffer);
        } else {
            self.draw_chart(rest, buffer);
        }
    }

    fn press(&mut self, key: KeyCode) {
        let (members, member) = (self.bulletin.members.len().max(1), self.billing.member);
        match key {
            KeyCode::Right => self.show(Some(member.map_or(0, |index| (index + 1) % members))),
            KeyCode::Left => self.show(Some((member.unwrap_or(0) + members - 1) % members)),
            KeyCode::Char('l') => self.show(None),
            KeyCode::Char('a') => {
                self.shows_scorer = !self.shows_scorer || self.panels.shows_weights;
                self.panels.shows_weights = false;
            }
            KeyCode::Char(' ' | 'p') => self.speed.paused ^= true,
            KeyCode::Char('+' | '=') => self.speed.faster(),
            KeyCode::Char('-' | '_') => self.speed.slower(),
            KeyCode::Char('w') => {
                self.shows_scorer = false;
                self.panels.press(key);
            }
            _ => self.panels.press(key),
        }
    }

    fn tick(&mut self, elapsed: Duration) {
        self.bulletin = self.feed.read();
        if self.speed.paused {
            return;
        }
        self.speed.drive(&mut self.playback, elapsed, time_slice());
        if self.playback.fate().is_some() {
            self.ended_for += elapsed;
            if self.ended_for >= LAST_LOOK {
                self.show(self.picked);
            }
        } else if self.picked.is_none() {
            self.follow_leader();
        }
    }

    fn is_done(&self) -> bool {
        self.feed.edit(|bulletin| bulletin.phase == Phase::Over)
    }
}
