//! The lab as a WebAssembly module. `web/page/worker.js` is the other side of these functions.
//!
//! All text passes through one buffer, which JavaScript fills and reads in the module's memory.

#![cfg(target_family = "wasm")]

use std::cell::RefCell;

use evomino::BrowserLab;

thread_local! {
    static LAB: RefCell<BrowserLab> = RefCell::new(BrowserLab::new(post, fetch));
    static INBOX: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    safe fn take_answer(text: *const u8, length: usize);
    safe fn take_news(text: *const u8, length: usize);
    /// Puts the file of the named model in the inbox, if it can be had.
    safe fn fetch_model(name: *const u8, length: usize);
}

/// Makes room in the inbox for so many bytes, and says where they go.
#[unsafe(no_mangle)]
pub extern "C" fn inbox(length: usize) -> *mut u8 {
    INBOX.with_borrow_mut(|inbox| {
        *inbox = vec![0; length];
        inbox.as_mut_ptr()
    })
}

/// Answers the message in the inbox.
#[unsafe(no_mangle)]
pub extern "C" fn answer() {
    let message = received().unwrap_or_default();
    let answer = LAB.with_borrow_mut(|lab| lab.answer(&message));
    take_answer(answer.as_ptr(), answer.len());
}

fn received() -> Option<String> {
    String::from_utf8(INBOX.take()).ok().filter(|text| !text.is_empty())
}

fn post(news: &str) {
    take_news(news.as_ptr(), news.len());
}

fn fetch(name: &str) -> Option<String> {
    fetch_model(name.as_ptr(), name.len());
    received()
}
