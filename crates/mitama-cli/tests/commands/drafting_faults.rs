//! Servers that fail, and what must never leak.

use crate::Desk;
use crate::drafting::messages;
use crate::model_server::{Asked, ModelServer, english, failure, response};
use crate::teams::exported;
use serde_json::json;
use std::net::TcpListener;
use std::time::Duration;

const KEY: &str = "sk-very-secret-key";

/// Drafts two lines, which must succeed, and gives the requests.
fn survives(respond: impl Fn(&Asked) -> Option<String> + Send + Sync + 'static) -> Vec<Asked> {
    let desk = exported("あ;い");
    let server =
        ModelServer::new(move |asked| respond(asked).unwrap_or_else(|| asked.answer(english)));
    desk.run(&server.draft());
    assert_eq!(messages(&desk), ["あ", "い"].map(english));
    server.log()
}

/// The exit status and all the output, which must not have the key. Nor may the folder.
fn with_key(desk: &Desk, line: &str) -> (Option<i32>, String) {
    let output = desk.command(line).env("MITAMA_API_KEY", KEY).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(
        !said.contains("secret") && !desk.text("work/yr1_00.json").contains("secret"),
        "{said}"
    );
    (output.status.code(), said)
}

#[test]
fn a_busy_server_is_waited_for() {
    let log = survives(|asked| {
        (asked.number == 0).then(|| failure("429 Slow\r\nRetry-After: 2", "Rate limit"))
    });
    assert!(log[1].when - log[0].when >= Duration::from_secs(2));
    assert_eq!(
        survives(|asked| (asked.number < 2).then(|| failure("503 Wait", "Loading model"))).len(),
        3
    );
}

#[test]
fn a_failure_that_passes_is_tried_again() {
    for broken in
        ["", "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{\"cho", &response("502 Bad", "<html>")]
    {
        let broken = broken.to_owned();
        let log = survives(move |asked| (asked.number == 0).then(|| broken.clone()));
        assert_eq!(log[1].body["response_format"]["type"], "json_schema");
    }
}

#[test]
fn a_server_that_rejects_the_shape_is_asked_without() {
    for (status, message) in [
        ("400 Bad", "'response_format' is not supported with this model"),
        ("422 Bad", "Extra inputs are not permitted"),
        ("500 Oops", "Internal error"),
    ] {
        let log = survives(move |asked| {
            asked.body.get("response_format").map(|_| failure(status, message))
        });
        assert!(
            log.iter().any(|asked| asked.body["response_format"] == json!({"type": "json_object"}))
        );
    }
}

#[test]
fn a_request_that_is_too_long_is_split_and_loses_its_context() {
    let too_long =
        || failure("400 Bad", "the request exceeds the available context size, try increasing it");
    assert_eq!(survives(move |asked| (asked.lines().len() > 1).then(too_long)).len(), 3);
    let desk = exported("あ;い");
    let said = desk.exits(0, &ModelServer::new(move |_| too_long()).draft()).err;
    assert!(
        said.contains("too long for the model's context") && said.contains("failed 2"),
        "{said}"
    );
}

#[test]
fn a_wrong_key_address_or_model_stops_the_run_at_once() {
    for (reply, cause) in [
        (failure("401 No", "Incorrect API key provided: sk-very-secr***"), "MITAMA_API_KEY"),
        (failure("403 No", &format!("{KEY} may not")), "[key] may not"),
        (
            failure("404 No", "model \"m\" not found, try pulling it first"),
            "does not know the model",
        ),
        (failure("400 No", "Invalid model: m"), "Invalid model"),
        (response("404 No", "404 page not found"), "the address is wrong"),
        (response("429 No", json!({"error": {"code": "insufficient_quota"}})), "no credit"),
        (
            failure("429 No\r\nRetry-After: Fri, 31 Dec 2100 23:59:59 GMT", "Tomorrow"),
            "again later",
        ),
    ] {
        let (desk, server) = (exported("あ;い"), ModelServer::new(move |_| reply.clone()));
        let (status, said) = with_key(&desk, &server.draft());
        assert!(status == Some(1) && said.contains(cause), "{said}");
        assert_eq!(server.log().len(), 1);
        assert!(server.log()[0].head.contains(&format!("authorization: bearer {KEY}")));
    }
    let desk = exported("あ");
    desk.refuses(
        &ModelServer::new(|_| response("200 OK", "<html>")).draft(),
        &["not a chat completion"],
    );
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    desk.refuses(
        &format!("mitama draft game work --server http://{closed}/v1 --model m"),
        &["nothing listens"],
    );
    desk.refuses(
        &format!("mitama draft game work --server {closed} --model m"),
        &["must look like"],
    );
}

#[test]
fn the_key_goes_nowhere_else() {
    let (desk, other) = (exported("あ"), ModelServer::translating());
    let moved = response(&format!("307 Moved\r\nLocation: {}/chat/completions", other.url), "");
    let (status, said) = with_key(&desk, &ModelServer::new(move |_| moved.clone()).draft());
    assert!(status == Some(1) && said.contains(&other.url) && other.log().is_empty(), "{said}");

    let echo = ModelServer::new(|asked| asked.answer(|_| format!("Your key is {KEY}")));
    assert!(with_key(&desk, &echo.draft()).1.contains("failed 1"));
    let in_address = other.draft().replace("/v1", &format!("/v1?key={KEY}"));
    assert!(with_key(&desk, &in_address).1.contains("a key goes in"));
    let in_clear = "mitama draft game work --server http://model.invalid/v1 --model m --dry-run";
    assert!(with_key(&desk, in_clear).1.contains("unencrypted"));
}

#[test]
fn a_teams_folder_names_no_server_and_no_file_to_send() {
    let (desk, server) = (exported("あ"), ModelServer::translating());
    desk.write("work/mitama.toml", format!("server = \"{}\"", server.url));
    desk.refuses("mitama draft game work", &["`server` is not a setting"]);
    desk.write("work/mitama.toml", "language = \"es\"");
    desk.refuses(&server.draft(), &["letters of Spanish", "`characters`"]);
    #[cfg(unix)]
    {
        desk.write("work/mitama.toml", "");
        desk.write("diary.txt", "Private");
        std::os::unix::fs::symlink(desk.path("diary.txt"), desk.path("work/style.md")).unwrap();
        desk.refuses(&server.draft(), &["style.md", "link"]);
    }
    assert!(server.log().is_empty());
}
