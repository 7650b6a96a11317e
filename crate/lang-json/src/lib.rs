//! ARM templates and parameter files in JSON.
