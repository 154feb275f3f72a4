//! Whole numbers: reading them, the counters and registers that hold them, and their numerals.

use super::expander::Expander;
use super::scopes::Meaning;
use super::token::{Kind, Token, name};

/// The commands that print a counter, each with its first numeral.
pub const COUNTER_STYLES: [(&str, char); 6] = [
    ("arabic", '1'),
    ("alph", 'a'),
    ("Alph", 'A'),
    ("roman", 'i'),
    ("Roman", 'I'),
    ("fnsymbol", '∗'),
];
/// The counters of LaTeX's classes.
pub const STANDARD_COUNTERS: &str = "part chapter section subsection subsubsection equation \
    figure table footnote enumi enumii enumiii enumiv";

/// The number in the style whose first numeral is `style`. Beyond the style's range it is in digits.
pub fn numeral(value: i64, style: char) -> String {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let roman = || {
        let place = |power: i64, [one, five, ten]: [char; 3]| -> String {
            let letters = UNITS[(value / power % 10) as usize].chars();
            letters
                .map(|c| {
                    if c == 'i' {
                        one
                    } else if c == 'v' {
                        five
                    } else {
                        ten
                    }
                })
                .collect()
        };
        let places =
            [(1000, ['m'; 3]), (100, ['c', 'd', 'm']), (10, ['x', 'l', 'c']), (1, ['i', 'v', 'x'])];
        places.map(|(power, letters)| place(power, letters)).concat()
    };
    match (style, value) {
        ('a' | 'A', 1..=26) => char::from(style as u8 + value as u8 - 1).to_string(),
        ('i', 1..4000) => roman(),
        ('I', 1..4000) => roman().to_uppercase(),
        ('∗', 1..=5) => ["∗", "†", "‡", "§", "¶"][value as usize - 1].to_owned(),
        _ => value.to_string(),
    }
}

impl Expander<'_> {
    /// Reads something made of numbers. If that fails, what was read is put back.
    pub fn scan<T>(&mut self, read: impl FnOnce(&mut Scanner) -> Option<T>) -> Option<T> {
        let at = self.stream.input.peek()?.span;
        self.nested(at, |expander| {
            let mut scanner = Scanner { expander, taken: Vec::new(), depth: 0 };
            let result = read(&mut scanner);
            if result.is_none() {
                scanner.expander.produce(scanner.taken);
            }
            result
        })
    }

    /// The value of a whole argument, such as `\value{step} + 1`.
    pub fn evaluate(&mut self, tokens: Vec<Token>) -> Option<i64> {
        self.apart(tokens, |this| this.scan(|scanner| scanner.sum()))
    }

    /// Expands `\number`, `\the` or `\romannumeral`, and says whether the number is known.
    pub fn print_number(&mut self, command: &str, token: &Token) -> bool {
        let Some(value) = self.scan(|scanner| scanner.number()) else { return false };
        self.produce(token.spell(&match command {
            "romannumeral" if value <= 0 => String::new(),
            "romannumeral" => numeral(value, 'i'),
            _ => value.to_string(),
        }));
        true
    }

    /// Expands `\arabic{step}` or `\thestep` where the present value is needed, as in `\edef`.
    /// Elsewhere they are left to the pass that numbers the text. Any other token is returned.
    pub fn frozen(&mut self, token: Token) -> Option<Token> {
        let Some(command) = token.command() else { return Some(token) };
        let style = COUNTER_STYLES.iter().find(|(name, _)| *name == command).map(|it| it.1);
        let counter = match style {
            Some(_) => name(&self.input().ahead().argument()),
            None => command.strip_prefix("the").unwrap_or_default().to_owned(),
        };
        let Some(&Some(value)) = self.state.counters.get(&counter) else { return Some(token) };
        if style.is_some() {
            self.input().argument();
        }
        self.produce(token.spell(&numeral(value, style.unwrap_or('1'))));
        None
    }

    /// Follows what a command does to a counter. The command stays, for the pass that numbers.
    pub fn follow_counter(&mut self, command: &str) {
        let commands = "newcounter newtheorem declaretheorem numberwithin counterwithin setcounter \
            addtocounter stepcounter refstepcounter";
        if !command.ends_with(['r', 'm', 'n']) || !commands.split(' ').any(|it| it == command) {
            return;
        }
        let mut ahead = self.input().ahead();
        ahead.flag('*');
        ahead.optional();
        let counter = name(&ahead.argument());
        let old = self.state.counters.get(&counter).copied().flatten();
        let new = match command {
            "newcounter" => ahead.optional().is_none().then_some(0),
            "setcounter" => old.and(self.evaluate(ahead.argument())),
            "addtocounter" => self.evaluate(ahead.argument()).and_then(|it| it.checked_add(old?)),
            "stepcounter" | "refstepcounter" => old.and_then(|old| old.checked_add(1)),
            _ => {
                self.state.counters.extend(ahead.optional().map(|shared| (name(&shared), None)));
                None
            }
        };
        self.state.counters.insert(counter, new);
    }

    /// Carries out `\n = 3` or `\advance\n by 1`, where `\n` is a register, and says whether it was.
    pub fn assign(&mut self, command: &str) -> bool {
        let is_change = matches!(command, "advance" | "multiply" | "divide");
        let target = if is_change {
            self.stream.input.peek().and_then(Token::command)
        } else {
            Some(command)
        };
        let Some(Meaning::Register(register)) = target.and_then(|it| self.scopes.get(it)) else {
            return false;
        };
        let register = register.to_string();
        if is_change {
            self.input().argument();
            let _ = self.input().flag('b') && self.input().flag('y');
        }
        self.input().flag('=');
        let old = self.state.counters.get(&register).copied().flatten();
        let new = self.scan(|scanner| scanner.number()).and_then(|value| match command {
            "advance" => old?.checked_add(value),
            "multiply" => old?.checked_mul(value),
            "divide" => old?.checked_div(value),
            _ => Some(value),
        });
        self.state.counters.insert(register, new);
        self.state.is_global = false;
        true
    }
}

/// Reads numbers, and remembers the tokens that it took.
pub struct Scanner<'s, 'a> {
    expander: &'s mut Expander<'a>,
    taken: Vec<Token>,
    /// How many brackets are open.
    depth: usize,
}

impl Scanner<'_, '_> {
    /// Takes the next token if it passes the test. The end of a branch ends a number too.
    fn take_if(&mut self, test: impl Fn(&Kind) -> bool) -> Option<Kind> {
        let token = loop {
            let next = self.expander.stream.input.tokens.last()?;
            if matches!(next.command(), Some("else" | "or" | "fi" | "relax")) {
                break self.expander.take()?;
            }
            let next = self.expander.take()?;
            if let Some(token) =
                (self.expander.expand)(self.expander, next).and_then(|it| self.expander.frozen(it))
            {
                break token;
            }
        };
        if !test(&token.kind) {
            self.expander.input().tokens.push(token);
            return None;
        }
        self.taken.push(token.clone());
        Some(token.kind)
    }

    /// Takes one of these characters, and the spaces before it.
    pub fn sign(&mut self, signs: &str) -> Option<char> {
        while self.take_if(|kind| *kind == Kind::Space).is_some() {}
        match self.take_if(|kind| matches!(kind, Kind::Char(c) if signs.contains(*c)))? {
            Kind::Char(c) => Some(c),
            _ => None,
        }
    }

    pub fn number(&mut self) -> Option<i64> {
        let minuses = std::iter::from_fn(|| self.sign("+-")).filter(|&sign| sign == '-').count();
        let value = match self
            .take_if(|kind| matches!(kind, Kind::Command(_) | Kind::Char('0'..='9')))?
        {
            Kind::Command(command) => self.named(&command)?,
            first => {
                let rest =
                    std::iter::from_fn(|| self.take_if(|it| matches!(it, Kind::Char('0'..='9'))));
                let digits = [first].into_iter().chain(rest).filter_map(|kind| match kind {
                    Kind::Char(digit) => Some(digit),
                    _ => None,
                });
                let value = digits.take(20).collect::<String>().parse().ok()?;
                self.take_if(|kind| *kind == Kind::Space);
                value
            }
        };
        if minuses % 2 == 1 { i64::checked_neg(value) } else { Some(value) }
    }

    fn named(&mut self, command: &str) -> Option<i64> {
        let counter = match (command, self.expander.scopes.get(command)) {
            (_, Some(Meaning::Register(register))) => register.to_string(),
            ("numexpr", _) => {
                let value = self.sum()?;
                self.take_if(|kind| matches!(kind, Kind::Command(name) if &**name == "relax"));
                return Some(value);
            }
            ("value", _) => {
                self.take_if(|kind| *kind == Kind::Open)?;
                let start = self.taken.len();
                while self.take_if(|kind| matches!(kind, Kind::Char(_))).is_some() {}
                let counter = name(&self.taken[start..]);
                self.take_if(|kind| *kind == Kind::Close)?;
                counter
            }
            _ => command.strip_prefix("c@")?.to_owned(),
        };
        *self.expander.state.counters.get(&counter)?
    }

    pub fn sum(&mut self) -> Option<i64> {
        const MAX_BRACKETS: usize = 16;
        self.depth += 1;
        (self.depth < MAX_BRACKETS).then_some(())?;
        let mut value = self.product()?;
        while let Some(sign) = self.sign("+-") {
            let term = self.product()?;
            value = if sign == '+' { value.checked_add(term) } else { value.checked_sub(term) }?;
        }
        self.depth -= 1;
        Some(value)
    }

    fn product(&mut self) -> Option<i64> {
        let mut value = self.factor()?;
        while let Some(sign) = self.sign("*/") {
            let factor = self.factor()?;
            // TeX rounds a quotient to the nearest number.
            let rounded = || (factor != 0).then(|| (value as f64 / factor as f64).round() as i64);
            value = if sign == '*' { value.checked_mul(factor) } else { rounded() }?;
        }
        Some(value)
    }

    fn factor(&mut self) -> Option<i64> {
        if self.sign("(").is_none() {
            return self.number();
        }
        self.sum().filter(|_| self.sign(")").is_some())
    }
}
