//! Errors and warnings, as the classes of `orogen._errors`.

use std::collections::TryReserveError;

use orogen::{Diagnostic, Error};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

const MODULE: &str = "orogen._errors";

/// A diagnostic's JSON and its text.
pub type Report = (String, String);

pub fn reports(diagnostics: &[Diagnostic]) -> Vec<Report> {
    diagnostics.iter().map(|diagnostic| (diagnostic.to_json().to_string(), diagnostic.to_string())).collect()
}

/// Something to tell the user that does not stop the work.
pub enum Warning {
    Pack(Report),
    Other(String),
}

impl Warning {
    /// Hands it to Python's `warnings`, whose filters may turn it into an error.
    pub fn issue(self, py: Python<'_>) -> PyResult<()> {
        let module = py.import(MODULE)?;
        match self {
            Self::Pack(report) => module.call_method1("warn_of_pack", (vec![report],)),
            Self::Other(message) => module.call_method1("warn", (message,)),
        }?;
        Ok(())
    }
}

/// The exception for `error`. One that is not the library's is about the request.
pub fn exception(py: Python<'_>, error: &anyhow::Error) -> PyErr {
    let message = format!("{error:#}");
    if error.is::<TryReserveError>() {
        return PyMemoryError::new_err(message);
    }
    let made = py.import(MODULE).and_then(|module| match error.downcast_ref() {
        Some(Error::Pack(diagnostics)) => module.call_method1("pack_error", (message, reports(diagnostics))),
        Some(Error::Limit(passed)) => {
            module.call_method1("LimitError", (message, passed.limit, passed.value))
        }
        Some(Error::Internal(_)) => module.call_method1("InternalError", (message,)),
        _ => module.call_method1("RequestError", (message,)),
    });
    made.map_or_else(|failure| failure, PyErr::from_value)
}
