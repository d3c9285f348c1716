//! The JSON-RPC envelope: ids, notifications and batches.

use super::Server;
use super::error::RpcError;
use serde_json::{Value, json};

/// The most requests in one batch.
const MAX_BATCH: usize = 100;

impl Server {
    /// The reply to one message; `None` for a notification.
    pub fn answer(&mut self, message: &[u8]) -> Option<String> {
        // Some writers of text begin their output with a byte-order mark.
        match serde_json::from_slice(message.strip_prefix("\u{feff}".as_bytes()).unwrap_or(message)) {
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
            mut params @ Value::Object(_) => {
                make_numbers_whole(&mut params);
                self.call(method, params)
            }
            _ => Err(RpcError::Params("`params` must be an object".into())),
        };
        id.map(|id| match result {
            Ok(result) => format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#),
            Err(error) => failure(id, &error),
        })
    }
}

/// JSON has one kind of number, and some game engines write every one with a fraction, as in `"rank": 1.0`.
fn make_numbers_whole(value: &mut Value) {
    const EXACT_BELOW: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_numbers_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_numbers_whole),
        _ => {
            if let Some(whole) = value.as_f64().filter(|it| it.fract() == 0.0 && (0.0..EXACT_BELOW).contains(it)) {
                *value = (whole as u64).into();
            }
        }
    }
}

/// The reply to a message whose id could not be read.
pub(super) fn refuse(error: &RpcError) -> String {
    failure(&Value::Null, error)
}

fn failure(id: &Value, error: &RpcError) -> String {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": error.code(), "message": error.to_string()}}).to_string()
}
