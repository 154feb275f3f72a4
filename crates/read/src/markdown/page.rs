//! A page's file, and a category's `_category.md`.

use proofgraph_model::{Category, Page};

use super::document::Document;

pub fn read(document: &mut Document, category: String) -> Page {
    let body = document.body();
    let summary = body.text(document.body_start..body.source.len());
    Page {
        id: document.id.to_owned(),
        span: document.anchor("page"),
        title: document.string("title").unwrap_or_else(|| document.id.to_owned()),
        category,
        draft: document.is_draft(),
        items: document.ids("items"),
        examples: document.ids("examples"),
        requires: document.ids("requires"),
        summary,
        recorded_banner: document.string("recorded_banner"),
        markup: std::mem::take(&mut document.markup),
        ..Page::default()
    }
}

pub fn category(document: &mut Document, id: String) -> Category {
    Category { title: document.string("title").unwrap_or_else(|| id.clone()), id }
}
