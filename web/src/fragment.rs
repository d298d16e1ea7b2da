//! Reads a URL's fragment: `name=value` pairs joined by `&`.

/// The parameters that say what is open, as opposed to where in it the reader is.
const LINK_PARAMETERS: [&str; 3] = ["r", "file", "key"];

/// The decoded value, or the value as it stands if it does not decode.
pub fn parameter(fragment: &str, name: &str) -> Option<String> {
    let mut pairs = fragment.split('&').filter_map(|part| part.split_once('='));
    let (_, value) = pairs.find(|(found, _)| *found == name)?;
    match js_sys::decode_uri_component(value) {
        Ok(decoded) => Some(decoded.into()),
        Err(_) => Some(value.into()),
    }
}

/// The part of a fragment that says what is open. It is empty for local files.
pub fn link(fragment: &str) -> String {
    let parts: Vec<&str> = fragment.split('&').filter(|part| is_of_link(part)).collect();
    parts.join("&")
}

fn is_of_link(part: &str) -> bool {
    part.split_once('=')
        .is_some_and(|(name, _)| LINK_PARAMETERS.contains(&name))
}
