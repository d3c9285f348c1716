//! The JSON-RPC envelope: ids, notifications and batches.

use super::Server;
use super::error::RpcError;
use serde_json::{Value, json};

/// The most requests in one batch.
const MAX_BATCH: usize = 100;

impl Server {
    /// The reply to one message; `None` for a notification.
    pub fn answer(&mut self, message: &[u8]) -> Option<String> {
        match serde_json::from_slice(message) {
            Err(error) => Some(refuse(&RpcError::Parse(error))),
            Ok(Value::Array(batch)) if !(1..=MAX_BATCH).contains(&batch.len()) => {
                Some(refuse(&RpcError::Request(format!("a batch holds 1 to {MAX_BATCH} requests"))))
            }
            Ok(Value::Array(batch)) => {
                let replies: Vec<_> = batch.into_iter().filter_map(|request| self.answer_one(request)).collect();
                (!replies.is_empty()).then(|| format!("[{}]", replies.join(",")))
            }
            Ok(request) => self.answer_one(request),
        }
    }

    fn answer_one(&mut self, request: Value) -> Option<String> {
        let invalid =
            |id: Option<&Value>, why: &str| Some(failure(id.unwrap_or(&Value::Null), &RpcError::Request(why.into())));
        let Value::Object(mut request) = request else { return invalid(None, "expected an object") };
        let params = request.remove("params").filter(|params| !params.is_null() && *params != json!([]));
        let id = request.get("id");
        if id.is_some_and(|id| !(id.is_number() || id.is_string() || id.is_null())) {
            return invalid(None, "`id` must be a number or a string");
        }
        if request.get("jsonrpc").is_none_or(|version| version != "2.0") {
            return invalid(id, "`jsonrpc` must be \"2.0\"");
        }
        let Some(method) = request.get("method").and_then(Value::as_str) else {
            return invalid(id, "`method` must be a string");
        };
        let result = match params.unwrap_or_else(|| json!({})) {
            params @ Value::Object(_) => self.call(method, params),
            _ => Err(RpcError::Params("`params` must be an object".into())),
        };
        id.map(|id| match result {
            Ok(result) => format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#),
            Err(error) => failure(id, &error),
        })
    }
}

/// The reply to a message whose id could not be read.
pub(super) fn refuse(error: &RpcError) -> String {
    failure(&Value::Null, error)
}

fn failure(id: &Value, error: &RpcError) -> String {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": error.code(), "message": error.to_string()}}).to_string()
}
