//! Puts text on the clipboard so that it outlives the runner.

use std::io::{IsTerminal, Write};

use anyhow::Result;
use base64::Engine;

use crate::model::Delivery;

pub fn copy(text: &str) -> Result<Delivery> {
    let is_remote = is_set("SSH_CONNECTION") || is_set("SSH_TTY");
    let Err(cause) = native(text, is_remote) else { return Ok(Delivery::Copied) };
    let mut terminal = std::io::stderr();
    if is_remote && terminal.is_terminal() {
        // OSC 52 asks the terminal at the user's end to do it.
        write!(terminal, "\x1b]52;c;{}\x07", base64::engine::general_purpose::STANDARD.encode(text))?;
        return Ok(Delivery::SentToTerminal);
    }
    Ok(Delivery::NoClipboard(format!("{cause:#}")))
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

#[cfg(any(windows, target_os = "macos"))]
fn native(text: &str, is_remote: bool) -> Result<()> {
    anyhow::ensure!(!is_remote, "this machine's is not the one that you paste from");
    Ok(arboard::Clipboard::new()?.set_text(text)?)
}

/// Here the text lives in whoever copied it, so a tool that stays behind must do the copying.
#[cfg(not(any(windows, target_os = "macos")))]
fn native(text: &str, _is_remote: bool) -> Result<()> {
    let tools: [(&str, &str, &[&str]); 3] = [
        ("WAYLAND_DISPLAY", "wl-copy", &["--type", "text/plain;charset=utf-8"]),
        ("DISPLAY", "xclip", &["-selection", "clipboard"]),
        ("DISPLAY", "xsel", &["--clipboard", "--input"]),
    ];
    let mut failure = None;
    let mut missing = Vec::new();
    for (_, name, arguments) in tools.into_iter().filter(|(display, ..)| is_set(display)) {
        match crate::process::find_program(name).map(|tool| crate::process::hand_over(&tool, arguments, text))
        {
            Some(Ok(())) => return Ok(()),
            Some(Err(error)) => failure = Some(error),
            None => missing.push(name),
        }
    }
    match failure {
        Some(error) => Err(error),
        None if missing.is_empty() => anyhow::bail!("no desktop was found"),
        None => anyhow::bail!("{} must be installed", missing.join(" or ")),
    }
}
