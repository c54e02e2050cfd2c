//! Files: their bytes, their text and their format.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use ta_model::Diagnostic;

use crate::error::complaint;

const MAX_FILE_MEBIBYTES: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    UppaalXml,
    UppaalText,
    TChecker,
    Bip,
}

impl Format {
    pub(super) const ALL: [Self; 4] = [Self::UppaalXml, Self::UppaalText, Self::TChecker, Self::Bip];

    /// The format that the extension of `name` promises.
    pub(crate) fn of(name: &str) -> Option<Self> {
        let extension = Path::new(name).extension()?.to_str()?.to_lowercase();
        let is_old_uppaal = extension == "ta";
        Self::ALL
            .into_iter()
            .find(|own| own.extension() == extension)
            .or(is_old_uppaal.then_some(Self::UppaalText))
    }

    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::UppaalXml => "xml",
            Self::UppaalText => "xta",
            Self::TChecker => "tck",
            Self::Bip => "bip",
        }
    }

    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::UppaalXml => "a UPPAAL model in XML",
            Self::UppaalText => "a UPPAAL model in text",
            Self::TChecker => "a TChecker model",
            Self::Bip => "a BIP model",
        }
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let name = path.display();
    if path.is_dir() {
        return Err(complaint(format!("{name} is a folder, not a file")));
    }
    // Counted while reading, since a pipe or a device has no length.
    let (limit, mut bytes) = (MAX_FILE_MEBIBYTES << 20, Vec::new());
    match File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 <= limit => Ok(bytes),
        Ok(_) => Err(complaint(format!("{name} is larger than the limit of {MAX_FILE_MEBIBYTES} MiB"))),
        Err(cause) => Err(complaint(format!("cannot read {name}: {cause}"))),
    }
}

/// UTF-8, or what a byte-order mark says.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
