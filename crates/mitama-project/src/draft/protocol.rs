//! The chat completions of OpenAI's API, as it and the servers that copy it speak them.

use super::briefing::Request;
use serde_json::{Map, Value, json};
use std::time::{Duration, SystemTime};

/// How much of a server's own message is passed on.
const LONGEST_MESSAGE: usize = 300;

/// In lower case, as OpenAI, llama.cpp, vLLM, LM Studio and others word them.
const ABOUT_CONTEXT: [&str; 7] = [
    "context_length",
    "context length",
    "context size",
    "context window",
    "exceed_context",
    "too long",
    "too large",
];
const ABOUT_FORMAT: [&str; 5] =
    ["response_format", "json_schema", "json_object", "grammar", "structured output"];
const ABOUT_CONTENT: [&str; 4] =
    ["content_filter", "content_policy", "moderation", "inappropriate"];

/// Why a request has no answer.
#[derive(Debug)]
pub(super) enum Failure {
    /// The same lines may be answered in another try.
    Unanswered(String),
    TooLong,
    /// No request will be answered.
    Fatal(String),
    Stopped,
}

/// How firmly a server is told the shape of the answer, from the most firmly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    #[default]
    Schema,
    Json,
    Free,
}

pub(super) struct Response {
    pub status: u16,
    pub retry_after: Option<String>,
    pub location: Option<String>,
    pub body: Vec<u8>,
}

/// What a response means.
pub(super) enum Reply {
    Answer {
        content: Result<String, String>,
        tokens: u64,
    },
    Failed(Failure),
    /// It says that it will answer later, and perhaps when.
    Busy(String, Option<Duration>),
    /// It will not take the shape.
    WrongShape(String),
    /// It will not take this request, and does not say what is wrong with it.
    Rejected(String),
    /// It failed, and may not the next time.
    Broken(String),
}

pub(super) fn body(model: &str, request: &Request, shape: Shape) -> String {
    let mut body = json!({
        "model": model,
        "messages": [
            {"role": "system", "content": request.instructions},
            {"role": "user", "content": request.lines},
        ],
        "stream": false,
    });
    match shape {
        Shape::Schema => {
            let strings = Map::from_iter(
                request.keys.iter().map(|key| (key.clone(), json!({"type": "string"}))),
            );
            let schema = json!({"type": "object", "properties": strings, "required": request.keys, "additionalProperties": false});
            body["response_format"] = json!({"type": "json_schema", "json_schema": {"name": "translations", "strict": true, "schema": schema}});
        }
        Shape::Json => body["response_format"] = json!({"type": "json_object"}),
        Shape::Free => {}
    }
    body.to_string()
}

impl Response {
    /// `hide` takes the key out of the server's words, before they are cut short.
    pub fn meaning(&self, hide: impl Fn(&str) -> String) -> Reply {
        let json: Value = serde_json::from_slice(&self.body).unwrap_or_default();
        // Gemini puts an error in a list.
        let json = json.get(0).unwrap_or(&json);
        if self.status == 200 && json["choices"][0].is_object() && json["error"].is_null() {
            let usage = |key: &str| json["usage"][key].as_u64().unwrap_or(0);
            let tokens = usage("total_tokens")
                .max(usage("prompt_tokens").saturating_add(usage("completion_tokens")));
            return Reply::Answer { content: content(&json["choices"][0]), tokens };
        }
        // OpenRouter can send an error with the status 200.
        let inner = json["error"]["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        let status = inner.filter(|_| self.status == 200).unwrap_or(self.status);
        let whole = String::from_utf8_lossy(&self.body);
        let words = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]];
        let words = words
            .into_iter()
            .find_map(Value::as_str)
            .or((!whole.contains(['<', '{'])).then_some(&whole));
        let words =
            String::from_iter(hide(words.unwrap_or_default().trim()).chars().take(LONGEST_MESSAGE));
        let said = if words.is_empty() {
            format!("it answers {status}")
        } else {
            format!("it answers {status}, “{words}”")
        };

        let lower = whole.to_lowercase();
        let is_about = |signs: &[&str]| signs.iter().any(|sign| lower.contains(sign));
        let fatal = |message: String| Reply::Failed(Failure::Fatal(message));
        match status {
            200 if json["error"].is_null() => Reply::Rejected(
                "its answer is not a chat completion; the address usually ends in /v1".into(),
            ),
            300..400 => {
                let place = hide(self.location.as_deref().unwrap_or("another address"));
                fatal(format!(
                    "it redirects to {place}, which is not followed: if you trust that, give it as the server"
                ))
            }
            // Its words may have a part of the key.
            401 => fatal("it answers 401, so the key in MITAMA_API_KEY is missing or wrong".into()),
            402 => fatal(format!("the account has no credit: {said}")),
            429 if is_about(&["insufficient_quota"]) => {
                fatal(format!("the account has no credit: {said}"))
            }
            400 | 403 if is_about(&ABOUT_CONTENT) => Reply::Failed(Failure::Unanswered(said)),
            403 => fatal(format!(
                "the key in MITAMA_API_KEY is missing, or may not use this model: {said}"
            )),
            404 if is_about(&["model"]) => fatal(format!("it does not know the model: {said}")),
            404 | 405 => fatal(format!("the address is wrong, and usually ends in /v1: {said}")),
            429 | 503 | 529 => Reply::Busy(said, self.retry_after.as_deref().and_then(delay)),
            413 => Reply::Failed(Failure::TooLong),
            _ if is_about(&ABOUT_CONTEXT) => Reply::Failed(Failure::TooLong),
            _ if is_about(&ABOUT_FORMAT) => Reply::WrongShape(said),
            400 | 422 if is_about(&["model", "api key", "api_key"]) => fatal(said),
            400..500 if status != 408 => Reply::Rejected(said),
            _ => Reply::Broken(said),
        }
    }
}

fn content(choice: &Value) -> Result<String, String> {
    let message = &choice["message"];
    let fault = match (choice["finish_reason"].as_str(), message["content"].as_str()) {
        (Some("length"), _) => "the answer was cut off",
        (Some("content_filter"), _) => "the server's filter withheld the answer",
        (_, Some(content)) if !content.trim().is_empty() => return Ok(content.into()),
        _ if message["refusal"].is_string() => "the model refused",
        _ => "the answer was empty",
    };
    Err(fault.into())
}

/// `Retry-After` has seconds or a date.
fn delay(header: &str) -> Option<Duration> {
    match header.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => {
            httpdate::parse_http_date(header.trim()).ok()?.duration_since(SystemTime::now()).ok()
        }
    }
}
