//! A commutative diagram as release 0.1.0 set it: as a matrix, if its arrows join neighbouring cells.

use std::collections::BTreeMap;

use crate::blueprint::tex::{self, Cursor, Kind, Token, source};

/// Objects stand in the even rows and columns, and arrows between them.
pub fn matrix(body: &[Token]) -> Option<String> {
    let mut cursor = Cursor::new(body);
    cursor.optional();
    let mut grid = BTreeMap::new();
    for (row, cells) in
        (0..).step_by(2).zip(cursor.rest.split(|token| token.command() == Some("\\")))
    {
        for (column, cell) in (0..).step_by(2).zip(cells.split(|token| token.is('&'))) {
            let mut cursor = Cursor::new(cell);
            let mut object = Vec::new();
            while let Some(token) = cursor.take() {
                match token.command() {
                    Some(name @ ("arrow" | "ar" | "rar" | "lar" | "uar" | "dar")) => {
                        let ((down, right), tex) = arrow(name, &mut cursor)?;
                        grid.insert((row + down, column + right), tex).is_none().then_some(())?;
                    }
                    _ => object.push(token.clone()),
                }
            }
            grid.insert((row, column), source(&object).trim().to_owned());
        }
    }
    grid.retain(|_, tex| !tex.is_empty());
    let (rows, columns) = (grid.keys().map(|at| at.0).max()?, grid.keys().map(|at| at.1).max()?);
    grid.keys().all(|&(row, column)| row >= 0 && column >= 0).then_some(())?;
    (rows < 40 && columns < 40).then_some(())?;
    let row = |row| {
        let cells = (0..=columns).map(|column| grid.get(&(row, column)).map_or("", String::as_str));
        cells.collect::<Vec<_>>().join(" & ")
    };
    Some(format!(
        "\\begin{{matrix}} {} \\end{{matrix}}",
        (0..=rows).map(row).collect::<Vec<_>>().join(" \\\\ ")
    ))
}

/// One arrow's direction and TeX. An option that could change its meaning gives `None`.
fn arrow(command: &str, cursor: &mut Cursor) -> Option<((i32, i32), String)> {
    let mut direction = if command.starts_with('a') { "" } else { &command[..1] }.to_owned();
    let mut label = String::new();
    for option in cursor.optional().unwrap_or_default().split(|token| token.is(',')) {
        let mut quoted = option.split(|token| token.is('"'));
        match (tex::name(quoted.next()?).as_str(), quoted.next()) {
            ("", Some(text)) if label.is_empty() => label = source(text),
            ("" | "swap", None) => {}
            (word, None) if direction.is_empty() => direction = word.to_owned(),
            _ => return None,
        }
    }
    let group_follows =
        |cursor: &Cursor| matches!(cursor.rest, [Token { kind: Kind::Group(_), .. }, ..]);
    if direction.is_empty() && group_follows(cursor) {
        direction = tex::name(cursor.argument());
    }
    if label.is_empty() && group_follows(cursor) {
        label = source(cursor.argument());
    }
    let (step, symbol) = match direction.as_str() {
        "r" => return Some(((0, 1), format!("\\xrightarrow{{\\;{label}\\;}}"))),
        "l" => return Some(((0, -1), format!("\\xleftarrow{{\\;{label}\\;}}"))),
        "u" => ((-1, 0), "\\big\\uparrow"),
        "d" => ((1, 0), "\\big\\downarrow"),
        "ur" | "ru" => ((-1, 1), "\\nearrow"),
        "ul" | "lu" => ((-1, -1), "\\nwarrow"),
        "dr" | "rd" => ((1, 1), "\\searrow"),
        "dl" | "ld" => ((1, -1), "\\swarrow"),
        _ => return None,
    };
    Some((step, format!("{symbol}{{\\scriptstyle {label}}}")))
}
