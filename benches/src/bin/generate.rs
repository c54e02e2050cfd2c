//! Prints a generated model: `generate fischer-9`.

use std::io::Write;

use anyhow::Context;

fn main() -> anyhow::Result<()> {
    let model = std::env::args()
        .nth(1)
        .and_then(|name| ta_benches::by_name(&name).or_else(|| ta_benches::bip::by_name(&name)));
    let model = model.context(
        "usage: generate fischer-N|csmacd-N|fddi-N|train-gate-N|[polite-]philosophers-N|gas-station-N|atm-N",
    )?;
    Ok(std::io::stdout().write_all(model.as_bytes())?)
}
