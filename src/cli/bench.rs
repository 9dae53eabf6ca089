//! `evomino bench`.

use std::time::Instant;

use serde::Serialize;

use super::{args::Format, figures::count, output};
use crate::{
    Result, lanes,
    measure::{Lab, Monitor, Threads, Workload, stats},
};

/// The workloads take turns, so that a slow spell of the machine falls on all alike.
const ROUNDS: usize = 7;

/// Measure this machine's speed on one core, and print the signature
#[derive(clap::Args)]
#[command(after_help = "\
Two builds that print the same signature give the same results.

Examples:
  evomino bench
  evomino bench --signature --json")]
pub(super) struct Args {
    /// Time nothing
    #[arg(long)]
    signature: bool,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Report {
    simd: &'static str,
    signature: String,
    workloads: Vec<Speed>,
}

#[derive(Serialize)]
struct Speed {
    name: &'static str,
    decisions_per_second: u64,
    placements_per_second: u64,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let monitor = &Monitor::default();
        let report = Report {
            simd: lanes::level_name(),
            signature: Lab { executor: &Threads::new(Some(1))?, monitor }.signature()?,
            workloads: if self.signature { Vec::new() } else { time(&Workload::all()?, monitor)? },
        };
        if self.format.json {
            return output::print_json(&report);
        }
        let heading = ["Workload", "Decisions/s", "Placements/s"].map(String::from).to_vec();
        let rows = report.workloads.iter().map(|speed| {
            let [decisions, placements] =
                [speed.decisions_per_second, speed.placements_per_second].map(count);
            vec![speed.name.into(), format!("{decisions:>11}"), format!("{placements:>12}")]
        });
        let table = if self.signature {
            String::new()
        } else {
            output::table([heading].into_iter().chain(rows)) + "\n"
        };
        output::print(&format!(
            "{table}SIMD level: {}\nSignature:  {}",
            report.simd, report.signature
        ))
    }
}

/// The median speed of each workload.
fn time(workloads: &[Workload], monitor: &Monitor) -> Result<Vec<Speed>> {
    let mut rates = vec![Vec::new(); workloads.len()];
    for _ in 0..ROUNDS {
        for (workload, rates) in workloads.iter().zip(&mut rates) {
            let start = Instant::now();
            rates.push(workload.play(monitor)? as f64 / start.elapsed().as_secs_f64());
        }
    }
    let speed = |(workload, mut rates): (&Workload, Vec<f64>)| {
        rates.sort_by(f64::total_cmp);
        let decisions = stats::quantile(&rates, 0.5);
        Speed {
            name: workload.name,
            decisions_per_second: decisions as u64,
            placements_per_second: (decisions * workload.placements_per_decision()) as u64,
        }
    };
    Ok(workloads.iter().zip(rates).map(speed).collect())
}
