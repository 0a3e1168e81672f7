//! Text, tokens, records and trees all lead back to one another.
#![no_main]

use tssystem::Variables;
use tssystem::expr::{self, Formula, Record, TypeNumbers};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(records) = Record::read_all(bytes) {
        assert_eq!(Record::write_all(&records), bytes);
    }
    let Ok(tokens) =
        expr::decode(bytes).or_else(|_| expr::tokenize(&String::from_utf8_lossy(bytes)))
    else {
        return;
    };
    let Ok(formula) = Formula::from_tokens(&tokens) else { return };
    let mut types = TypeNumbers::default();
    tokens.iter().for_each(|token| drop(types.set(token.text(), 7)));
    assert_eq!(
        expr::decode(&expr::encode(&expr::to_text(&tokens), &types).unwrap()).unwrap(),
        tokens
    );

    let again = Formula::from_tokens(&formula.to_tokens().unwrap()).unwrap();
    assert_eq!(again.run(&mut Variables::default()), formula.run(&mut Variables::default()));
    assert_eq!(again, formula);
});
