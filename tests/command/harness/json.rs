//! Assertions about parts of a JSON value.

use serde_json::Value;

/// Objects may have more fields than `expected` names. Lists must be as long, and a null must be there.
#[track_caller]
pub fn assert_has(actual: &Value, expected: Value) {
    if let Some(difference) = difference(actual, &expected) {
        let shown: String = actual.to_string().chars().take(3000).collect();
        panic!("{difference}\nin {shown}");
    }
}

fn difference(actual: &Value, expected: &Value) -> Option<String> {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected.iter().find_map(|(key, expected)| {
            let found = actual.get(key).map_or(Some(" is absent".into()), |actual| difference(actual, expected));
            Some(format!(".{key}{}", found?))
        }),
        (Value::Array(actual), Value::Array(expected)) if actual.len() != expected.len() => {
            Some(format!(" has {} items, not {}", actual.len(), expected.len()))
        }
        (Value::Array(actual), Value::Array(expected)) => (actual.iter().zip(expected).enumerate())
            .find_map(|(index, (actual, expected))| Some(format!("[{index}]{}", difference(actual, expected)?))),
        _ => (actual != expected).then(|| format!(" is {actual}, not {expected}")),
    }
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, phrases: &[&str]) {
    let text = text.to_string();
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}

#[track_caller]
pub fn rows(list: &Value) -> &[Value] {
    list.as_array().expect("a list")
}

/// One field of every row, as a list.
#[track_caller]
pub fn column(list: &Value, field: &str) -> Value {
    rows(list).iter().map(|row| row[field].clone()).collect()
}

/// The only row that has `fields`.
#[track_caller]
pub fn find(list: &Value, fields: Value) -> &Value {
    let found: Vec<&Value> = rows(list).iter().filter(|row| difference(row, &fields).is_none()).collect();
    assert_eq!(found.len(), 1, "rows with {fields}");
    found[0]
}
