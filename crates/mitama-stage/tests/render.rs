//! Stages, and the pixels that they must give.

use mitama_stage::{Picture, Renderer};
use mitama_vm::{Effect, Slot, Stage};

const SKY: [u8; 3] = [0, 0, 200];
const CARD: [u8; 3] = [0, 200, 0];
const SKIN: [u8; 3] = [13, 0, 0];
const DARK: [u8; 3] = [12; 3];

fn load(name: &str) -> Option<Picture> {
    match name {
        "sky" => Picture::from_fn(640, 480, |_, _| SKY),
        "CG1" | "CG2" => Picture::from_fn(if name == "CG1" { 20 } else { 10 }, 10, |_, _| CARD),
        // A ring, which a dark pixel inside touches only by a corner.
        "girl" => {
            Picture::from_fn(
                5,
                5,
                |x, y| if x.abs_diff(2) + y.abs_diff(2) == 1 { SKIN } else { DARK },
            )
        }
        _ => return None,
    }
    .ok()
}

fn show(name: &str, slot: Option<Slot>) -> Effect {
    Effect::Image { name: name.into(), slot }
}

fn pixels<const N: usize>(effects: &[Effect], places: [(usize, usize); N]) -> [[u8; 3]; N] {
    let mut stage = Stage::default();
    effects.iter().for_each(|effect| stage.apply(effect));
    let frame = Renderer::new(load).render(&stage);
    places.map(|(x, y)| frame.pixels()[y * 640 + x])
}

#[test]
fn only_black_that_reaches_the_border_is_transparent() {
    for (slot, x) in [(Slot::Left, 0), (Slot::Right, 635), (Slot::Centre, 317)] {
        let effects = [show("sky", None), show("girl", Some(slot))];
        assert_eq!(pixels(&effects, [(x + 1, 476), (x + 2, 476), (x + 2, 477)]), [SKY, SKIN, DARK]);
    }
}

#[test]
fn only_a_full_picture_removes_the_stands_and_it_does_so_for_good() {
    let girl = || show("girl", Some(Slot::Left));
    let erase = Effect::Erase { name: "SKY".into(), slot: None };
    assert_eq!(
        pixels(
            &[girl(), show("WHITE", None), show("CG1", None), show("ZZ", None), show("gone", None)],
            [(2, 476), (99, 0)]
        ),
        [SKIN, [255; 3]]
    );
    assert_eq!(pixels(&[girl(), show("sky", None), erase], [(2, 476)]), [[0; 3]]);
}

#[test]
fn an_event_picture_replaces_the_one_before() {
    assert_eq!(
        pixels(&[show("sky", None), show("CG1", None), show("CG2", None)], [(5, 0), (15, 0)]),
        [CARD, SKY]
    );
}

#[test]
fn bmp_rows_are_padded_blue_first_and_bottom_up() {
    let picture = Picture::from_fn(1, 2, |_, y| [1, 2, 3 + y as u8]).unwrap();
    let file = picture.to_bmp();
    assert_eq!(file[54..], [4, 2, 1, 0, 3, 2, 1, 0, 0, 0]);
    assert_eq!(Picture::from_bmp(&file).unwrap(), picture);
}

#[test]
fn png_transparency_becomes_black() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header().unwrap().write_image_data(&[200, 0, 255, 255, 200, 0, 0, 0]).unwrap();
    assert_eq!(Picture::from_png(&file).unwrap().pixels(), [[200; 3], [0; 3]]);
}
