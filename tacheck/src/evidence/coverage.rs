//! What no run comes across: locations, edges and the premises of queries.

use ta_checker::Answer;
use ta_model::{Diagnostic, EdgeId, LocationId, ProcessId, Query, Severity};

use crate::{Model, Options, TraceKind, Verdict};

/// The parts of a model that no run reaches. With stopwatches there may be more of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// One for each process that has such parts, in their order.
    pub gaps: Vec<Gap>,
}

/// The parts of one process that no run reaches.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gap {
    /// The process.
    pub process: ProcessId,
    /// The locations that it is never in.
    pub locations: Vec<LocationId>,
    /// The edges that it never takes. An edge that faults counts as taken.
    pub edges: Vec<EdgeId>,
}

/// The condition of an implication or a leads-to, and whether it is ever met.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Premise {
    /// As the query has it.
    pub text: String,
    /// Whether some reachable state meets it. If none does, the query says nothing there.
    pub verdict: Verdict,
}

impl Model {
    /// Explores the whole model, without reductions. If that fails, the diagnostic says why.
    ///
    /// ```
    /// let model = tacheck::Model::load("../fixtures/examples/handshake.xml")?;
    /// assert!(model.coverage(&tacheck::Options::new())?.gaps.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn coverage(&self, options: &Options) -> Result<Coverage, Diagnostic> {
        let census = ta_checker::census(&self.network, &options.checker);
        let census = census.map_err(|answer| Diagnostic::new(Severity::Unsupported, why_not(answer)))?;
        let missed = |flags: Vec<bool>| (0..flags.len()).filter(move |index| !flags[*index]);
        let gaps = census.locations.into_iter().zip(census.edges).enumerate().map(
            |(process, (locations, edges))| Gap {
                process: ProcessId::new(process),
                locations: missed(locations).map(LocationId::new).collect(),
                edges: missed(edges).map(EdgeId::new).collect(),
            },
        );
        Ok(Coverage { gaps: gaps.filter(|gap| !gap.locations.is_empty() || !gap.edges.is_empty()).collect() })
    }

    /// Checks the premise of `p --> q`, and that of each `p imply q` which an `A[]` query demands, also
    /// within `&&` and `forall`. They are read from the text of the query.
    pub fn premises(&self, query: &Query, options: &Options) -> Vec<Premise> {
        let questions = self.scope().premises(&query.text);
        let options = options.clone().trace(TraceKind::None);
        let answers = questions.iter().zip(self.check_all(&questions, &options));
        answers
            .map(|(question, outcome)| Premise { text: question.text.clone(), verdict: outcome.verdict })
            .collect()
    }
}

/// Why a search that gathers evidence has none.
pub(crate) fn why_not(answer: Answer) -> String {
    match answer {
        Answer::Inconclusive(doubt) => format!("in the search without reductions, {doubt}"),
        Answer::Unsupported(reason) => reason,
        other => format!("the search without reductions gave {other:?}"),
    }
}
