//! A review that the dashboard is browsing.

use tfcause_report::dashboard::{Browser, Request};

use crate::Review;

pub struct Session<'a> {
    review: Review<'a>,
    browser: Browser,
}

impl<'a> Session<'a> {
    pub fn new(review: Review<'a>) -> Self {
        let browser = Browser::new(&review.report);
        Self { review, browser }
    }

    pub fn report_file(&self) -> Vec<u8> {
        self.review.report_file()
    }

    /// The answer as JSON, of the type that the request's documentation names.
    pub fn answer(&mut self, request: &Request) -> String {
        self.browser.answer(self.review.view(), request)
    }
}
