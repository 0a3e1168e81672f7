//! Expressions and saves.

use proptest::collection::vec;
use proptest::prelude::*;
use tssystem::Variables;
use tssystem::expr::{self, DivisionByZero, Expr, Formula, Operator, Record, TypeNumbers};
use tssystem::save::GlobalSave;

fn run(text: &str) -> Result<i32, DivisionByZero> {
    let mut variables = Variables::default();
    variables.set("x", 7);
    text.parse::<Formula>().unwrap().run(&mut variables)
}

#[test]
fn values_are_those_of_c() {
    for (text, value) in [
        ("1+2*3", 7),
        ("(1+2)*3", 9),
        ("x-2-3", 2),
        ("x -2", 5),
        ("-x/2", -3),
        ("-7%3", -1),
        ("1<2==1", 1),
        ("1||0&&0", 1),
        ("0&&1/0", 0),
        ("2||1/0", 1),
        ("x>=7", 1),
        ("x>7", 0),
        ("x<=6", 0),
        ("x!=unset", 1),
        ("2147483647+1", i32::MIN),
        ("-2147483648/-1", i32::MIN),
        ("x=2", 2),
        ("x+=2", 9),
        ("x-=2", 5),
        ("x*=1+1", 14),
        ("x/=2", 3),
        ("x%=4", 3),
    ] {
        assert_eq!(run(text), Ok(value), "{text}");
    }
    assert_eq!(run("x %= unset"), Err(DivisionByZero));
}

#[test]
fn known_types_are_written_and_unknown_ones_are_never_invented() {
    let numbers = |text, types: &TypeNumbers| {
        expr::encode(text, types).map(|bytes| bytes.iter().step_by(20).copied().collect::<Vec<_>>())
    };
    let mut types = TypeNumbers::default();
    assert_eq!(
        numbers("a = a + 1 >= 2 && a == 3", &types).unwrap(),
        [0, 0x12, 0, 2, 1, 0x0A, 1, 0x14, 0, 0x0C, 1]
    );
    assert_eq!(
        numbers("a < 1", &types).unwrap_err().kind,
        expr::ErrorKind::UnknownType("<".into())
    );
    types.learn(&Record { type_number: 77, field: *b"<\0junk.........." });
    assert_eq!(numbers("a < 1", &types).unwrap(), [0, 77, 1]);
}

#[test]
fn errors_are_located() {
    let offset = |text: &str| text.parse::<Formula>().unwrap_err().offset;
    assert_eq!(
        ["a + + 1", "a b", "(a", "a = 1 = 2", "a + sixteen_bytes_xx", "a & b", "1x", ""]
            .map(offset),
        [4, 2, 1, 6, 4, 2, 0, 0]
    );
    assert_eq!(offset(&"(".repeat(100_000)), expr::MAX_TOKENS);
    assert_eq!(offset(&"(".repeat(expr::MAX_TOKENS)), expr::MAX_TOKENS - 1);
    assert_eq!(expr::decode(&[0; 41]).unwrap_err().offset, 40);
    assert_eq!(
        Formula::condition(&expr::tokenize("a = 1").unwrap()).unwrap_err().kind,
        expr::ErrorKind::ExpectedCondition
    );
    assert_eq!(
        Formula::assignment(&expr::tokenize("a == 1").unwrap()).unwrap_err().kind,
        expr::ErrorKind::ExpectedAssignment
    );
}

#[test]
fn a_save_keeps_its_order_and_damage_is_refused() {
    let file = b"\x02\0\0\0\x03\0\0\0g_z\x01\0\0\0\x03\0\0\0g_a\x02\0\0\0";
    let mut save = GlobalSave::parse(file).unwrap();
    save.set("g_m", 4).unwrap();
    save.set("g_z", 3).unwrap();
    assert_eq!(
        save.to_bytes(),
        b"\x03\0\0\0\x03\0\0\0g_z\x03\0\0\0\x03\0\0\0g_a\x02\0\0\0\x03\0\0\0g_m\x04\0\0\0"
    );
    assert!((0..file.len()).all(|length| GlobalSave::parse(&file[..length]).is_err()));
    assert!(GlobalSave::parse(&[&file[..], b"junk"].concat()).is_err());
}

fn trees() -> impl Strategy<Value = Expr> {
    use Operator::*;
    let operators = &[
        Or,
        And,
        Equal,
        NotEqual,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
    ];
    let leaf = prop_oneof![
        any::<i32>().prop_map(Expr::Number),
        "[a-z_凪][a-z0-9]{0,9}".prop_map(Expr::Variable)
    ];
    leaf.prop_recursive(5, 24, 2, move |inner| {
        prop_oneof![
            inner.clone().prop_map(|operand| Expr::Negate(operand.into())),
            (prop::sample::select(operators), inner.clone(), inner)
                .prop_map(|(op, a, b)| Expr::Binary(op, a.into(), b.into())),
        ]
    })
}

proptest! {
    #[test]
    fn trees_survive_text_tokens_and_records(tree in trees()) {
        let formula = Formula::Condition(tree);
        let (tokens, mut types) = (formula.to_tokens()?, TypeNumbers::default());
        tokens.iter().for_each(|token| drop(types.set(token.text(), 99)));
        let bytes = expr::encode(&expr::to_text(&tokens), &types)?;
        prop_assert_eq!(Formula::from_tokens(&expr::decode(&bytes)?)?, formula);
    }

    #[test]
    fn records_keep_every_byte(records in vec(any::<[u8; 20]>(), 0..5)) {
        prop_assert_eq!(
            Record::write_all(&Record::read_all(records.as_flattened())?),
            records.concat()
        );
    }

    #[test]
    fn saves_read_back(values in vec(("g_[a-c凪]", any::<i32>()), 0..8)) {
        let mut save = GlobalSave::default();
        values.iter().try_for_each(|(name, value)| save.set(name, *value))?;
        let read = GlobalSave::parse(&save.to_bytes())?;
        for (name, value) in std::collections::HashMap::<_, _>::from_iter(values) {
            prop_assert_eq!(read.get(&name), Some(value));
        }
    }
}
