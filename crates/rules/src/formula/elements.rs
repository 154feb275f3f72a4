//! Reading the renderer's own MathML, which is well formed, and guessing the room that it takes.

pub struct Element<'a> {
    pub name: &'a str,
    pub inside: &'a str,
    pub whole: &'a str,
}

/// The elements at the top level of some MathML.
pub fn elements(mathml: &str) -> Vec<Element<'_>> {
    let mut found = Vec::new();
    let (mut depth, mut opening) = (0, 0..0);
    for (start, _) in mathml.match_indices('<') {
        let end = mathml[start..].find('>').map_or(mathml.len(), |length| start + length + 1);
        let tag = &mathml[start..end];
        if tag.starts_with("</") {
            depth -= 1;
        } else {
            if depth == 0 {
                opening = start..end;
            }
            depth += i32::from(!tag.ends_with("/>"));
        }
        if depth == 0 {
            let whole = &mathml[opening.start..end];
            let name = whole[1..].split([' ', '/', '>']).next().unwrap_or_default();
            found.push(Element { name, inside: &mathml[opening.end.min(start)..start], whole });
        }
    }
    found
}

/// About how wide and high some MathML is, in ems. A browser sets it, so nothing better is known.
pub fn size(mathml: &str) -> [f64; 2] {
    in_a_row(&Vec::from_iter(elements(mathml).iter().map(|it| size_of(it, 1.0))))
}

fn in_a_row(sizes: &[[f64; 2]]) -> [f64; 2] {
    sizes.iter().fold([0.0; 2], |[width, height], size| [width + size[0], height.max(size[1])])
}

fn in_a_column(sizes: &[[f64; 2]]) -> [f64; 2] {
    sizes.iter().fold([0.0; 2], |[width, height], size| [width.max(size[0]), height + size[1]])
}

fn size_of(element: &Element, scale: f64) -> [f64; 2] {
    let opening = element.whole.split('>').next().unwrap_or_default();
    let length = |name: &str| opening.split_once(name)?.1.split_once("em")?.0.parse::<f64>().ok();
    if !element.inside.contains('<') {
        let text = regex::regex!("&[a-z]+;").replace_all(element.inside, "=");
        let is_spaced = element.name == "mo"
            && scale == 1.0
            && !text.contains(|c| "()[]{}|⟨⟩′!/.‖".contains(c));
        let usual = if is_spaced { 0.25 } else { 0.0 };
        let sides = length("lspace=\"").unwrap_or(if text == "," { 0.0 } else { usual })
            + length("rspace=\"").unwrap_or(usual);
        let sides = if opening.contains("space=\"0\"") { sides / 2.0 } else { sides };
        let width =
            text.chars().map(advance).sum::<f64>() + sides + length(" width=\"").unwrap_or(0.0);
        return [width * scale, if text.is_empty() { 0.0 } else { scale }];
    }
    let has_scripts =
        matches!(element.name, "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover");
    let scale = if opening.contains("scriptlevel=\"1\"") { scale.min(0.72) } else { scale };
    let parts = elements(element.inside);
    let part = |(at, part)| {
        size_of(part, if has_scripts && at > 0 { (scale * 0.72).max(0.5) } else { scale })
    };
    let sizes: Vec<_> = parts.iter().enumerate().map(part).collect();
    match element.name {
        "msub" | "msup" | "msubsup" if !sizes.is_empty() => {
            let [width, height] = in_a_column(&sizes[1..]);
            [sizes[0][0] + width + 0.05, sizes[0][1] + 0.25 * height]
        }
        "munder" | "mover" | "munderover" => {
            let [width, height] = in_a_column(&sizes);
            [width, height - 0.4 * scale]
        }
        "mfrac" | "mtable" => in_a_column(&sizes),
        "msqrt" | "mtd" => in_a_row(&[in_a_row(&sizes), [0.8 * scale, 0.0]]),
        _ => in_a_row(&sizes),
    }
}

/// About how wide a character is, in ems.
fn advance(c: char) -> f64 {
    match c {
        '\u{300}'..='\u{36f}' | '\u{2061}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}' => 0.0,
        'i' | 'j' | 'l' | 't' | '.' | ',' | ';' | ':' | '!' | '|' | '′' | ' ' | '\u{a0}' => 0.3,
        '(' | ')' | '[' | ']' | '⟨' | '⟩' | 'I' | 'r' | 's' | '-' => 0.4,
        'm' | 'w' | 'M' | 'W' => 0.88,
        '←'..='⇿' | '∏'..='∑' => 1.0,
        '⟵'..='⟿' => 1.5,
        _ if c.is_lowercase() || c.is_numeric() || "{}/∗∘".contains(c) => 0.52,
        _ => 0.76,
    }
}
