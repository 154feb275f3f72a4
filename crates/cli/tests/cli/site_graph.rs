//! The graph of the whole library, in Chromium.

use serde_json::json;

use crate::support::Scratch;
use crate::web::Browser;

/// A blueprint whose nodes are `n0`, `n1` and so on. Each uses the one 3 before it and the one at
/// half its number. The first half are marked as proved, and the next as stated.
pub fn long_blueprint(chapters: usize, each: usize) -> Scratch {
    let (mut tex, half) = (String::new(), chapters * each / 2);
    for at in 0..chapters * each {
        if at % each == 0 {
            tex += &format!("\\chapter{{Topic {}}}\n", at / each);
        }
        let uses =
            if at < 3 { String::new() } else { format!("\\uses{{n{}, n{}}}", at - 3, at / 2) };
        let stated = if at <= half { format!("\\lean{{t{at}}}\\leanok") } else { String::new() };
        let proved = if at < half { "\\leanok" } else { "" };
        tex += &format!(
            "\\begin{{lemma}}[Fact {at}]\\label{{n{at}}}{stated}{uses} It says $x < {at}$.\\end{{lemma}}\n\
             \\begin{{proof}}{proved} Clear.\\end{{proof}}\n"
        );
    }
    let scratch = Scratch::empty();
    scratch.write("blueprint/src/web.tex", tex);
    scratch
}

#[test]
fn two_thousand_nodes_can_be_searched_opened_zoomed_and_read() {
    let scratch = long_blueprint(40, 50);
    scratch.edit("blueprint/src/web.tex", "\\label{n1002}", "\\label{n1002}\\notready");
    scratch.run(&["site", "--no-lean", "--out", "out"]).exits(0);
    assert!(!scratch.read("out/list/work-that-is-left.html").contains("n1002.html"));
    let mut browser = Browser::start();
    browser.open_file(&scratch.path("out/index.html"));
    browser.click(".to-graph");
    browser.wait_for("$('.between .chapters')?.getAttribute('d')");
    let counts = "[$$('.plot .box').length, $$('.chapter').length, $$('.chapter[open]').length]";
    assert_eq!(browser.eval(counts), json!([2000, 40, 0]));
    let width = "$('.chapter').getBoundingClientRect().width";
    let before = browser.eval(width).as_f64().unwrap();
    browser.click("#Larger");
    assert!(browser.eval(width).as_f64().unwrap() > before * 1.3);
    let wheel = json!({ "type": "mouseWheel", "x": 600, "y": 400, "deltaX": 0, "deltaY": 120 });
    browser.call("Input.dispatchMouseEvent", wheel);
    browser.wait_for(&format!("{width} < {before} * 1.2"));

    // A search counts its hits on closed chapters, and a result leads to its box.
    assert_eq!(browser.search("fact 1234")[0], "item/n1234.html");
    assert_eq!(browser.eval("$$('.chapter.on .hits').map(it => it.innerText)"), json!(["2"]));
    browser.press("Enter");
    browser.wait_for("$('#Chosen h2')?.innerText == 'Fact 1234'");
    assert!(browser.text("#Chosen .prose").starts_with("It says"));
    let is_in_view = "(it => document.elementFromPoint(it.x + it.width / 2, it.y + it.height / 2) \
        .closest('.box').id)($('#n1234').getBoundingClientRect())";
    assert_eq!(browser.eval(is_in_view), "n1234");
    let lit = "['n1231', 'n617', 'n1237', 'n1235'].map(id => $('#' + id).matches('.on'))";
    assert_eq!(browser.eval(lit), json!([true, true, true, false]));
    assert_ne!(browser.eval("$('.traced path').getAttribute('d')"), "");
    browser.click("#Chosen .near a[href$='n617.html']");
    browser.wait_for("$('#Chosen h2').innerText == 'Fact 617' && location.hash == '#n617'");
    browser.click("#n620");
    browser.wait_for("$('#Chosen h2').innerText == 'Fact 620'");

    // A drag that starts on a box moves the graph, and chooses nothing.
    let corner = browser.eval("$('#n617').getBoundingClientRect().toJSON()");
    let [x, y] = ["x", "y"].map(|axis| corner[axis].as_f64().unwrap() + 20.0);
    for (kind, x) in [("mousePressed", x), ("mouseMoved", x - 60.0), ("mouseReleased", x - 60.0)] {
        let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
        browser.call("Input.dispatchMouseEvent", event);
    }
    browser.wait_for(&format!("Math.abs($('#n617').getBoundingClientRect().x + 80 - {x}) < 2"));
    assert_eq!(browser.eval("location.hash"), "#n620");

    // A mark has no colour, and gives no status.
    let style = "(it => [it.borderStyle, it.borderRadius])(getComputedStyle($('#n620')))";
    assert_eq!(browser.eval(style), json!(["dashed", "0px"]));
    assert_eq!(browser.text("#n620 i"), "marked formalised");
    assert_eq!(browser.eval("$$('.box.s-verified').length"), 0);

    browser.press("Escape");
    browser.click(".chapter[open] > summary b");
    assert_eq!(browser.eval(counts), json!([2000, 40, 1]));
    browser.eval("($('#Pick').value = 'ready', $('#Pick').dispatchEvent(new Event('change')))");
    let ready = "$$('#Chosen .near b').map(it => it.innerText)";
    assert_eq!(browser.eval(ready), json!(["Fact 1000", "Fact 1001", "Fact 1003"]));

    browser.click("#Open");
    let overlaps = "$$('.chapter').map(it => it.getBoundingClientRect()).filter((a, at, all) => all \
        .some((b, other) => at != other && a.left < b.right && b.left < a.right && a.top < b.bottom \
        && b.top < a.bottom) || a.top < 0 || a.bottom > innerHeight).length";
    assert_eq!((browser.eval(counts), browser.eval(overlaps)), (json!([2000, 40, 40]), json!(0)));

    browser.resize(375);
    browser.open_file(&scratch.path("out/item/n1234.html"));
    browser.click("#Neighbourhood figcaption a");
    browser.wait_for("$('#Chosen h2')?.innerText == 'Fact 1234'");
    assert_eq!(browser.eval(is_in_view), "n1234");
    assert!(browser.fits());
    assert_eq!(browser.errors, [""; 0]);
}
