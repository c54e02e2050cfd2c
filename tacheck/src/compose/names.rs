//! Increments and assumptions, from the names that users write.

use ta_model::{ProcessId, Query};

use crate::{Error, Model};

impl Model {
    /// For each name, the process that has it or else all those within the compound that has it. There
    /// are none if the name is unknown.
    pub fn components(&self, names: &[&str]) -> Vec<Vec<ProcessId>> {
        let compact = |name: &str| name.split_whitespace().collect::<String>();
        let processes = self.network.processes().iter().zip(0..);
        let mut known: Vec<_> =
            processes.map(|(process, id)| (compact(&process.name) + ".", ProcessId::new(id))).collect();
        known.sort_unstable();
        let find = |name: &&str| {
            let prefix = compact(name) + ".";
            let later = &known[known.partition_point(|(own, _)| *own < prefix)..];
            later.iter().take_while(|(own, _)| own.starts_with(&prefix)).map(|(_, id)| *id).collect()
        };
        names.iter().map(find).collect()
    }

    /// Parses an assumption: a predicate in UPPAAL's syntax. After `Type:` it is made of every instance
    /// of that type or template, which it calls `this`.
    pub fn assumption(&self, text: &str) -> Result<Vec<Query>, Error> {
        let (template, predicate) = text.split_once(':').unwrap_or_default();
        let instances = self.network.processes().iter().filter(|process| process.template == template.trim());
        let mut predicates: Vec<_> = instances.map(|process| with_this(predicate, &process.name)).collect();
        if predicates.is_empty() {
            predicates.push(text.to_owned());
        }
        let parse = |predicate: String| {
            let mut query = self.query(&format!("A[] {predicate}"))?;
            text.clone_into(&mut query.text);
            Ok(query)
        };
        predicates.into_iter().map(parse).collect()
    }
}

fn with_this(predicate: &str, name: &str) -> String {
    let is_border = |character: char| !character.is_alphanumeric() && character != '_';
    let rename = |word: &str| if word == "this." { format!("{name}.") } else { word.to_owned() };
    predicate.split_inclusive(is_border).map(rename).collect()
}
