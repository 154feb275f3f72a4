//! Where a book's pictures are on the site.

use proofgraph_model::Picture;

/// The path of the picture's file. An SVG has none, because a browser that opened the file would
/// run the scripts in it with the site's rights.
pub fn path(picture: &Picture) -> Option<String> {
    (!picture.name.ends_with(".svg")).then(|| format!("pictures/{}", picture.name))
}

/// Its address on a page from which `root` leads to the site's root.
pub fn address(picture: &Picture, root: &str) -> String {
    let escaped = picture.bytes.iter().map(|&byte| match byte {
        b' '..=b'~' if !b"%#<>\"&".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    match path(picture) {
        Some(path) => root.to_owned() + &path,
        None => format!("data:image/svg+xml,{}", String::from_iter(escaped)),
    }
}
