//! Asking a warm Lean for declarations.

use proofgraph_model::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::process::WarmLean;

#[derive(Debug, Deserialize, Serialize)]
pub struct Declaration {
    /// Its name, binders and type.
    pub signature: String,
    pub module: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doc: Option<String>,
}

impl WarmLean<'_> {
    fn look_up<T: DeserializeOwned>(&mut self, request: Value) -> Result<T> {
        let answer = self.ask(&request, self.long_seconds)?;
        answer.map_err(|failure| Error::new(format!("Lean cannot search: {}", failure.message())))
    }

    /// The name and the documentation of each declaration that an author could be looking for.
    pub fn names(&mut self) -> Result<impl Iterator<Item = (String, String)>> {
        let request = |are_imported| json!({ "names": { "areImported": are_imported } });
        if self.imported_names.is_none() {
            self.imported_names = Some(self.look_up(request(true))?);
        }
        let own: Vec<_> = self.look_up(request(false))?;
        Ok(own.into_iter().chain(self.imported_names.iter().flatten().cloned()))
    }

    /// The names of the declarations whose types have this pattern in them, the best first.
    pub fn with_shape(&mut self, pattern: &str) -> Result<Vec<String>> {
        self.look_up(json!({ "shape": { "pattern": pattern } }))
    }

    pub fn describe(&mut self, names: &[String]) -> Result<Vec<Declaration>> {
        self.look_up(json!({ "describe": { "names": names } }))
    }
}
