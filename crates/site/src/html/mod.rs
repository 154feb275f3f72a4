//! The three kinds of page, and the parts that they share.

mod banner;
mod card;
mod chips;
mod frame;
mod front;
mod item;
mod lean;
mod lists;
mod page;

use maud::Markup;

pub use self::chips::chip;
pub use self::lean::lines;

use crate::address::{At, Place};

impl Place<'_> {
    pub fn document(self) -> Markup {
        match self.at {
            At::Front => self.front(),
            At::Page(index) => self.library_page(index),
            At::Item(id) => self.item_page(id),
        }
    }
}
