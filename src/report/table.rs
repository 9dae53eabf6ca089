//! A table of text, for a page, a terminal or LaTeX.

use maud::{Markup, html};

/// Text in rows under headings.
pub(crate) struct TextTable {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl TextTable {
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.headings.iter().chain(self.rows.iter().flatten()).map(String::as_str)
    }
}

impl maud::Render for TextTable {
    fn render(&self) -> Markup {
        html! {
            .table { table {
                @if !self.headings.is_empty() { tr { @for heading in &self.headings { th { (heading) } } } }
                @for row in &self.rows { // A phone shows a row as a list, with each heading beside its cell.
                        tr {
                            @for (column, cell) in row.iter().enumerate() {
                                td data-label=[self.headings.get(column)] { (cell) }
                            }
                        } }
            } }
        }
    }
}
