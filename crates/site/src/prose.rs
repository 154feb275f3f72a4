//! Markdown to HTML. Every tag is written here and every piece of text is escaped, so raw HTML in
//! an item stays text, and a link can only lead within the site or to a web page.

use maud::{Markup, PreEscaped, Render, html};
use proofgraph_model::{Book, Owner, citations, fact_label, step_label};
use proofgraph_report::prose::{parse, revealed};
use proofgraph_rules::formula::Renderer;
use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Tag, TextMergeWithOffset};

use crate::{maths, pictures};

/// One line of Markdown, with its formulas as MathML and as plain characters.
pub(crate) struct Title {
    pub html: Markup,
    pub plain: String,
}

/// Where the links of some prose lead.
pub trait Links {
    /// The address and the words for a link to an item or a page, if the site has it.
    fn target(&self, name: &str) -> Option<(String, &Title)>;

    /// A link to the fact or step with this label. `link` names an item that is linked next.
    fn citation(&self, label: &str, owner: Owner, link: Option<&str>) -> Option<Markup>;

    /// The book whose forms the prose may have, and the way from this page to the site's root.
    fn book(&self) -> Option<(&Book, &str)>;
}

/// One line of Markdown, with no link and no block in it. A blank line gives `fallback`.
pub fn title(formulas: &Renderer, markdown: &str, fallback: &str) -> Title {
    // The word keeps "1. Groups" from being a list, and is dropped.
    let line = markdown.split_whitespace().fold("x".to_owned(), |line, word| line + " " + word);
    let mut writer = Writer::new(formulas, None);
    writer.write(&line);
    let plain =
        writer.plain.split_whitespace().skip(1).collect::<Vec<_>>().join(" ").replace("( ", "(");
    match writer.out.strip_prefix("x ") {
        Some(html) if !plain.is_empty() => Title { html: PreEscaped(html.to_owned()), plain },
        _ => Title { html: fallback.render(), plain: fallback.to_owned() },
    }
}

/// Any Markdown, with its blocks and links.
pub fn body(formulas: &Renderer, markdown: &str, links: &dyn Links) -> Markup {
    let mut writer = Writer::new(formulas, Some(links));
    writer.write(markdown);
    PreEscaped(writer.out)
}

fn is_label(text: &str) -> bool {
    fact_label(text).is_some() || step_label(text).is_some()
}

/// In a table, the bar of a link has a backslash before it.
fn target_name(written: &str) -> &str {
    written.trim_end_matches('\\').trim()
}

fn wikilink_target<'e>(event: &'e Event) -> Option<&'e str> {
    match event {
        Event::Start(Tag::Link { link_type: LinkType::WikiLink { .. }, dest_url, .. }) => {
            Some(target_name(dest_url))
        }
        _ => None,
    }
}

struct Writer<'a> {
    formulas: &'a Renderer,
    /// A title has no links.
    links: Option<&'a dyn Links>,
    out: String,
    /// The text without markup, which is kept only for a title.
    plain: String,
    /// What closes each open element.
    closers: Vec<Closer>,
    /// The bytes of `out` that hold the last piece of the last inline formula.
    formula: std::ops::Range<usize>,
    columns: Vec<Alignment>,
    column: usize,
    /// Where the tag of the last cell could take an attribute, and how many columns that cell spans.
    cell: (usize, usize),
}

enum Closer {
    Tag(&'static str),
    /// It closes a link or code, in which nothing more is linked.
    Opaque(&'static str),
    /// It closes something that looked like a link and stays text.
    Text(String),
    /// It closes a link whose words are already written.
    Done(&'static str),
}

impl<'a> Writer<'a> {
    fn new(formulas: &'a Renderer, links: Option<&'a dyn Links>) -> Self {
        let (out, plain, closers, columns) = Default::default();
        Self {
            formulas,
            links,
            out,
            plain,
            closers,
            formula: 0..0,
            columns,
            column: 0,
            cell: (0, 1),
        }
    }

    fn write(&mut self, markdown: &str) {
        let markdown = &*revealed(markdown);
        let events = parse(markdown).into_offset_iter();
        // A citation may run over the end of a line.
        let events = events.map(|(event, range)| match event {
            Event::SoftBreak => (Event::Text("\n".into()), range),
            event => (event, range),
        });
        let mut events = TextMergeWithOffset::new(events).peekable();
        while let Some((event, range)) = events.next() {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language)))
                    if language.trim() == "tikzcd"
                        && matches!(events.peek(), Some((Event::Text(code), _)) if self.diagram(code)) =>
                {
                    self.closers.push(Closer::Done(""));
                }
                Event::Start(tag) => {
                    let closer = self.open(tag, &markdown[range]);
                    self.closers.push(closer);
                }
                Event::End(_) => match self.closers.pop() {
                    Some(Closer::Tag(tag) | Closer::Opaque(tag) | Closer::Done(tag)) => {
                        self.out += tag;
                    }
                    Some(Closer::Text(text)) => self.text(&text, None),
                    None => {}
                },
                _ if matches!(self.closers.last(), Some(Closer::Done(_))) => {}
                Event::InlineHtml(tag) if &*tag == "<br>" && self.is_book() => self.out += "<br>",
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                    self.text(&text, events.peek().and_then(|(next, _)| wikilink_target(next)));
                }
                Event::Code(code) => {
                    self.keep_plain(&code);
                    self.out += &html! { code { (*code) } }.0;
                }
                Event::InlineMath(tex) => self.formula(&tex, false),
                Event::DisplayMath(tex) => self.formula(&tex, self.links.is_some()),
                Event::HardBreak => self.out += "<br>",
                Event::Rule => self.out += "<hr>",
                Event::SoftBreak | Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
            }
        }
    }

    fn open(&mut self, tag: Tag, written: &str) -> Closer {
        let (opening, closing) = match tag {
            Tag::Paragraph if self.links.is_none() => ("", ""),
            Tag::Paragraph | Tag::HtmlBlock => ("<p>", "</p>"),
            Tag::Heading { level, .. } if level as usize <= 2 => ("<h3>", "</h3>"),
            Tag::Heading { .. } => ("<h5>", "</h5>"),
            Tag::BlockQuote(_) => ("<blockquote>", "</blockquote>"),
            Tag::CodeBlock(kind) => return self.code_block(&kind),
            Tag::List(Some(start)) => {
                self.out += &format!("<ol start=\"{start}\">");
                ("", "</ol>")
            }
            Tag::List(None) if self.is_book() && written.trim_start().starts_with('+') => {
                ("<ul class=\"labelled\">", "</ul>")
            }
            Tag::List(None) => ("<ul>", "</ul>"),
            Tag::Item => ("<li>", "</li>"),
            Tag::Table(columns) => {
                self.columns = columns;
                ("<div class=\"scroll\"><table>", "</table></div>")
            }
            Tag::TableHead | Tag::TableRow => {
                self.column = 0;
                let head = matches!(tag, Tag::TableHead);
                if head { ("<thead><tr>", "</tr></thead>") } else { ("<tr>", "</tr>") }
            }
            Tag::TableCell => {
                self.column += 1;
                if self.is_book() && self.column > 1 && written.trim() == "<" {
                    return self.widen_cell();
                }
                self.cell = (self.out.len() + "<td".len(), 1);
                match self.columns.get(self.column - 1) {
                    Some(Alignment::Center) => ("<td class=\"centre\">", "</td>"),
                    Some(Alignment::Right) => ("<td class=\"right\">", "</td>"),
                    _ => ("<td>", "</td>"),
                }
            }
            Tag::Emphasis => ("<em>", "</em>"),
            Tag::Strong => ("<strong>", "</strong>"),
            Tag::Link { link_type: LinkType::WikiLink { has_pothole }, dest_url, .. } => {
                return self.wikilink(target_name(&dest_url), has_pothole);
            }
            Tag::Image { dest_url, .. } if self.is_book() => {
                return self.picture(&dest_url, written);
            }
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                return self.link(&dest_url, written);
            }
            _ => ("", ""),
        };
        self.out += opening;
        Closer::Tag(closing)
    }

    fn is_book(&self) -> bool {
        self.links.and_then(Links::book).is_some()
    }

    /// Makes the last cell span one more column.
    fn widen_cell(&mut self) -> Closer {
        let (at, span) = self.cell;
        let attribute =
            |span| if span > 1 { format!(" colspan=\"{span}\"") } else { String::new() };
        self.out.replace_range(at..at + attribute(span).len(), &attribute(span + 1));
        self.cell.1 += 1;
        Closer::Done("")
    }

    /// A PDF cannot be shown as a picture, so it is linked.
    fn picture(&mut self, name: &str, written: &str) -> Closer {
        let address = self.links.and_then(Links::book).and_then(|(book, root)| {
            Some(pictures::address(book.pictures.iter().find(|it| it.name == name)?, root))
        });
        let Some(address) = address else {
            return self.link(name, written);
        };
        if name.ends_with(".pdf") {
            self.open_link(&address, "");
            return Closer::Opaque("</a>");
        }
        let words = written.trim_start_matches("![").split("](").next().unwrap_or_default();
        self.out +=
            &html! { img.picture src=(address) alt=(words.replace('\\', "")) loading="lazy"; }.0;
        Closer::Done("")
    }

    /// Draws the diagram in a fence, and says whether it could.
    fn diagram(&mut self, code: &str) -> bool {
        let tex = match code.contains(r"\begin{tikzcd}") {
            true => code.to_owned(),
            false => format!(r"\begin{{tikzcd}}{code}\end{{tikzcd}}"),
        };
        // The renderer does not look for comments in a diagram.
        let drawn = self.formulas.render(&tex, true).ok().filter(|_| !code.contains('%'));
        drawn.map(|mathml| self.display(mathml)).is_some()
    }

    fn display(&mut self, mathml: String) {
        self.out.extend(["<span class=\"display\">", &maths::mended(mathml), "</span>"]);
    }

    fn code_block(&mut self, kind: &CodeBlockKind) -> Closer {
        if matches!(kind, CodeBlockKind::Fenced(language) if language.trim().starts_with("tikz")) {
            self.out += "<figure class=\"tikz\"><figcaption>A diagram, as its TikZ source";
            self.out += "</figcaption><pre>";
            return Closer::Opaque("</pre></figure>");
        }
        self.out += "<pre>";
        Closer::Opaque("</pre>")
    }

    fn wikilink(&mut self, name: &str, labelled: bool) -> Closer {
        if let Some(anchor) = name.strip_prefix('#').filter(|_| self.is_book() && !labelled) {
            self.out += &html! { span.anchor id=(anchor) {} }.0;
            return Closer::Done("");
        }
        let Some(links) = self.links.filter(|_| !self.is_opaque()) else { return Closer::Tag("") };
        let anchored = || {
            let (name, anchor) = name.rsplit_once('#').filter(|_| self.is_book())?;
            let (href, title) = links.target(name)?;
            Some((format!("{}#{anchor}", href.split('#').next()?), title))
        };
        let Some((href, title)) = links.target(name).or_else(anchored) else {
            self.out += "<span class=\"absent\" title=\"Not on this site\">";
            return Closer::Opaque("</span>");
        };
        self.open_link(&href, "");
        if labelled {
            return Closer::Opaque("</a>");
        }
        self.out += &title.html.0;
        Closer::Done("</a>")
    }

    /// An image is a link too, since the site loads nothing from elsewhere. With no web address it
    /// is what authors write as `[L1](ii)`, and stays as written.
    fn link(&mut self, url: &str, written: &str) -> Closer {
        if let Some(url) = outside(url).filter(|_| self.links.is_some() && !self.is_opaque()) {
            self.open_link(url, " rel=\"noreferrer\"");
            return Closer::Opaque("</a>");
        }
        match written.rfind("](") {
            Some(end) if written.get(1..end).is_some_and(is_label) => {
                self.text(written, None);
                Closer::Done("")
            }
            Some(end) => {
                self.text("[", None);
                Closer::Text(written[end..].to_owned())
            }
            None => Closer::Tag(""),
        }
    }

    fn open_link(&mut self, href: &str, attributes: &str) {
        self.out += "<a href=\"";
        href.render_to(&mut self.out);
        self.out.extend(["\"", attributes, ">"]);
    }

    fn is_opaque(&self) -> bool {
        self.closers.iter().rev().take(16).any(|closer| matches!(closer, Closer::Opaque(_)))
    }

    fn keep_plain(&mut self, text: &str) {
        if self.links.is_none() {
            self.plain += text;
        }
    }

    /// `link` is the target of a `[[link]]` that comes directly after the text.
    fn text(&mut self, text: &str, link: Option<&str>) {
        self.keep_plain(text);
        let rest = text.trim_start_matches(['.', ',', ';', ':', ')', '?', '!', '-']);
        let mut done = 0;
        // A browser would let a line begin with the comma that follows a formula.
        if rest.len() < text.len() && !self.formula.is_empty() && self.formula.end == self.out.len()
        {
            done = text.len() - rest.len();
            self.out.insert_str(self.formula.start, "<span class=\"tie\">");
            self.out.extend([&text[..done], "</span>"]);
        }
        if let Some(links) = self.links.filter(|_| !self.is_opaque()) {
            for citation in citations(text, link.is_some()) {
                let label = &text[citation.label.clone()];
                let Some(markup) = links.citation(label, citation.owner, link) else { continue };
                text[done..citation.label.start].render_to(&mut self.out);
                self.out += &markup.0;
                done = citation.label.end;
            }
        }
        text[done..].render_to(&mut self.out);
    }

    fn formula(&mut self, tex: &str, display: bool) {
        match self.formulas.render(tex, display) {
            Ok(mathml) if display => self.display(mathml),
            Ok(mathml) => {
                if self.links.is_none() {
                    self.plain += &maths::plain(&mathml);
                }
                for (at, piece) in maths::pieces(maths::mended(mathml)).iter().enumerate() {
                    self.out += if at == 0 { "" } else { "<wbr>" };
                    self.formula = self.out.len()..self.out.len() + piece.len();
                    self.out += piece;
                }
            }
            Err(error) => {
                self.keep_plain(tex);
                self.out += &html! { code.bad-formula title=(error.message) { (tex) } }.0;
            }
        }
    }
}

/// The address, if following it can do nothing but open a web page or a letter.
pub fn outside(url: &str) -> Option<&str> {
    let url = url.trim();
    let has =
        |scheme: &str| url.get(..scheme.len()).is_some_and(|s| s.eq_ignore_ascii_case(scheme));
    ["https://", "http://", "mailto:"].into_iter().any(has).then_some(url)
}
