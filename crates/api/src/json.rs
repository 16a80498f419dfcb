//! Answers as JSON.

use serde_json::Value;

/// The fields of several objects in one.
pub fn merged(objects: impl IntoIterator<Item = Value>) -> Value {
    let fields = objects.into_iter().filter_map(|object| match object {
        Value::Object(fields) => Some(fields),
        _ => None,
    });
    Value::Object(fields.flatten().collect())
}

/// The same JSON with `3` for `3.0`, which a reader may want as an integer.
pub fn whole_numbers(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(whole_numbers).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, whole_numbers(value))).collect(),
        _ => match value.as_f64().filter(|number| value.is_f64() && number.fract() == 0.0) {
            Some(number) if number.abs() < 1e15 => Value::from(number as i64),
            _ => value,
        },
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn json_has_no_needless_fractions_and_no_negative_zero() {
        assert_eq!(whole_numbers(json!({"a": [3.0, -0.0, 0.5]})).to_string(), r#"{"a":[3,0,0.5]}"#);
    }
}
