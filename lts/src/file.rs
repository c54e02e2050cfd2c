//! Formulas, test purposes and interfaces are small, and are read whole.

use std::path::Path;

pub(crate) use ta_bes::file::Kind;

use crate::Error;

pub(crate) const MAX_MEBIBYTES: u64 = 16;

pub(crate) fn read(path: &Path, kind: Kind) -> Result<String, Error> {
    ta_bes::file::read(path, kind, MAX_MEBIBYTES).map_err(|error| Error::unreadable(path, error))
}
