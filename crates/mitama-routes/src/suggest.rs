//! The real name that a broken reference most likely meant.

/// The candidate that a mistyped `name` most likely meant, if any is near.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 64;
    let length = name.chars().count();
    let (folded, unpadded) = (name.to_lowercase(), without_padding(name));
    let distance = |candidate: &str| {
        // Names are mostly numbers, and one edit away lie many. The same numbers are a surer sign.
        if without_padding(candidate) == unpadded {
            return Some(0);
        }
        let allowed = (length / 3).max(1);
        (candidate.chars().count().abs_diff(length) <= allowed && length <= LONGEST)
            .then(|| strsim::osa_distance(&folded, &candidate.to_lowercase()))
            .filter(|&distance| distance <= allowed)
    };
    candidates
        .filter_map(|candidate| Some((distance(candidate)?, candidate)))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// Lower case, and no zeros at the start of a number.
fn without_padding(name: &str) -> String {
    let mut in_number = false;
    let significant = |&character: &char| {
        in_number = character.is_ascii_digit() && (in_number || character != '0');
        in_number || character != '0'
    };
    name.chars().filter(significant).flat_map(char::to_lowercase).collect()
}

#[test]
fn the_typos_of_the_shipped_game_are_corrected_among_their_neighbours() {
    let voices = |script: &'static str| (0..500).map(move |number| format!("{script}_{number:04}"));
    let names: Vec<String> =
        ["OS2_08", "OS3_11", "OS3_10", "OS3_01", "OS4_08"].into_iter().flat_map(voices).collect();
    for (typo, meant) in [
        ("OS2_08_00403", Some("OS2_08_0403")),
        ("OS4_08_00155", Some("OS4_08_0155")),
        ("OS3_1_0003", Some("OS3_01_0003")),
        ("so2_08_0403", Some("OS2_08_0403")),
        ("BG001", None),
    ] {
        assert_eq!(nearest(typo, names.iter().map(String::as_str)), meant);
    }
}
