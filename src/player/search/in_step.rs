//! Lookahead in many games at once, for a scorer whose every call is dear. One call scores the pieces
//! in hand, and one more all that may follow them.

use super::Search;
use crate::{
    game::Move,
    player::{move_scorer::MoveScorer, node::Node},
};

impl Search {
    /// For each root, the move that [`Self::choose`] gives. The player must place one preview and
    /// search no further, and there must be a search for each root.
    pub fn choose_each(
        searches: &mut [Self],
        scorer: &mut MoveScorer,
        roots: &[Node],
    ) -> Vec<Move> {
        let searches = &mut searches[..roots.len()];
        let Some(first) = searches.first_mut() else { return Vec::new() };
        if first.foresight.rules.movement.slow_controller().is_some() {
            return roots.iter().map(|root| first.choose(scorer, root)).collect();
        }
        let roots: Vec<Node> = roots.iter().map(|root| first.as_seen(root)).collect();

        scorer.score(&roots.iter().map(Node::request).collect::<Vec<_>>());
        for (request, (search, root)) in searches.iter_mut().zip(&roots).enumerate() {
            scorer.moves_of(request, &root.position, &mut search.scored);
            search.list_candidates(scorer.level, root);
        }

        let looking = searches.iter().zip(&roots).filter(|(it, root)| it.placed_previews(root) > 0);
        let requests: Vec<_> = looking.flat_map(|(search, _)| search.survivors()).collect();
        let mut replies = scorer.best(&requests).iter();
        let choose = |(search, root): (&mut Self, &Node)| {
            if search.placed_previews(root) > 0 {
                search.take_replies(root, &mut replies);
            }
            search.candidates[search.best_rated()].made
        };
        searches.iter_mut().zip(&roots).map(choose).collect()
    }
}
