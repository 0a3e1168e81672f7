//! The sample's backgrounds, and its one character.

use super::canvas::{Canvas, Colour, blob, oval, polygon, rectangle};
use mitama_stage::Picture;

const HORIZON: i32 = 290;

/// Numbers below `bound` that look random.
fn scatter(index: i32, salt: i32, bound: i32) -> i32 {
    (index * index * salt + index * 7919) % 1009 % bound
}

pub fn harbour_at_dusk() -> Picture {
    let mut canvas = Canvas::black(640, 480);
    canvas.gradient(&[(0, 0x2B2D6B), (120, 0x8A4F96), (215, 0xF0836E), (290, 0xFFD08A)]);
    for radius in [95, 70, 48] {
        canvas.tint(0xFFE7A8, 0.18, &oval(365, 272, radius, radius));
    }
    canvas.fill(0xFFF3C9, &oval(365, 272, 30, 30));
    for (x, y, length) in [(90, 96, 130), (330, 150, 100), (560, 70, 120), (420, 206, 80)] {
        canvas.tint(0xFFC2B0, 0.35, &oval(x, y, length, 9));
        canvas.tint(0xFFD9C0, 0.3, &oval(x + 35, y - 9, length / 2, 9));
    }
    canvas.gradient(&[(290, 0xD9857A), (345, 0x6A4A8C), (480, 0x1F2455)]);
    glitter(&mut canvas, 365, 0xFFE2A0);
    cape(&mut canvas, 0x35284F, 0xF3DCD4, 0x2A2340);
    boat(&mut canvas, 318, 303);
    canvas.picture()
}

pub fn cape_at_dawn() -> Picture {
    let mut canvas = Canvas::black(640, 480);
    canvas.gradient(&[(0, 0x8FB8E0), (190, 0xD9E6F0), (290, 0xFFF0D0)]);
    canvas.gradient(&[(290, 0xBFD6E2), (480, 0x4F83A8)]);
    glitter(&mut canvas, 300, 0xFFFFFF);
    cape(&mut canvas, 0x4F7058, 0xFFFFFF, 0x5A6A80);
    boat(&mut canvas, 200, 305);
    canvas.mirror();
    canvas.picture()
}

pub fn cape_at_night(is_lit: bool) -> Picture {
    let mut canvas = Canvas::black(640, 480);
    canvas.gradient(&[(0, 0x0D1233), (170, 0x1E2C63), (290, 0x44599A)]);
    for star in 0..70 {
        let radius = 1 + i32::from(star % 7 == 0);
        let shape = oval(scatter(star, 31, 640), scatter(star, 57, 250), radius, radius);
        canvas.tint(0xE8EEFF, 0.8, &shape);
    }
    canvas.tint(0xDDE6FF, 0.1, &oval(300, 70, 44, 44));
    canvas.fill(0xF4F1DC, &oval(300, 70, 22, 22));
    canvas.gradient(&[(290, 0x2F4280), (480, 0x0E1436)]);
    glitter(&mut canvas, 300, 0xBFD0FF);
    for spread in [30, 62, 96].into_iter().filter(|_| is_lit) {
        canvas.tint(0xFFE9A0, 0.2, &polygon(&[(530, 121), (0, 215 - spread), (0, 215 + spread)]));
        canvas.tint(0xFFE9A0, 0.2, &oval(530, 121, spread / 2 + 8, spread / 2 + 8));
    }
    cape(&mut canvas, 0x141A38, 0xAEB8DC, if is_lit { 0xFFF4BE } else { 0x1B2142 });
    boat(&mut canvas, if is_lit { 200 } else { 380 }, 305);
    canvas.mirror();
    canvas.picture()
}

/// The path of light on the water.
fn glitter(canvas: &mut Canvas, x: i32, colour: Colour) {
    for wave in 0..22 {
        let y = HORIZON + 4 + wave * (wave + 14) / 4;
        let shape = oval(
            x - 15 + scatter(wave, 13, 30),
            y,
            14 + wave + scatter(wave, 29, 22),
            1 + wave / 9,
        );
        canvas.tint(colour, 0.55 - f64::from(wave) * 0.02, &shape);
    }
}

fn cape(canvas: &mut Canvas, rock: Colour, wall: Colour, lamp: Colour) {
    let storey = |top: i32, bottom: i32| {
        let half = |y: i32| 13 + (y - 134) / 12;
        polygon(&[
            (530 - half(top), top),
            (530 + half(top), top),
            (530 + half(bottom), bottom),
            (530 - half(bottom), bottom),
        ])
    };
    canvas.fill(wall, &storey(134, 266));
    canvas.fill(0xA8404E, &storey(158, 182));
    canvas.fill(0xA8404E, &storey(206, 230));
    canvas.tint(rock, 0.4, &polygon(&[(534, 134), (543, 134), (554, 266), (538, 266)]));
    canvas.fill(rock, &rectangle(517, 108, 26, 24));
    canvas.fill(lamp, &rectangle(520, 111, 20, 18));
    canvas.fill(rock, &rectangle(510, 130, 40, 5));
    canvas.fill(rock, &polygon(&[(512, 109), (530, 90), (548, 109)]));
    #[rustfmt::skip]
    let land = [(405, 335), (452, 302), (470, 262), (520, 250), (600, 258), (700, 222), (720, 390), (560, 356)];
    canvas.fill(rock, &blob(&land));
}

fn boat(canvas: &mut Canvas, x: i32, y: i32) {
    canvas.fill(
        0x241E3E,
        &polygon(&[(x - 17, y), (x + 19, y - 1), (x + 12, y + 7), (x - 12, y + 7)]),
    );
    canvas.fill(0x241E3E, &polygon(&[(x + 1, y - 30), (x + 15, y - 3), (x + 1, y - 3)]));
    canvas.fill(0x241E3E, &polygon(&[(x - 1, y - 25), (x - 1, y - 3), (x - 12, y - 3)]));
}

/// Her pupils are as black as the surround, which only they do not touch.
#[rustfmt::skip]
pub fn girl() -> Picture {
    let [hair, skin, shadow, robe, white] = [0x4A3050, 0xFFE3CF, 0xEFBFA9, 0x3F6FB5, 0xFBF6EE];
    let mut canvas = Canvas::black(320, 480);
    canvas.fill(0x35223D, &blob(&[(84, 160), (86, 76), (160, 50), (234, 76), (236, 160), (252, 290), (200, 296), (120, 296), (68, 290)]));
    canvas.fill(robe, &blob(&[(138, 244), (182, 244), (240, 272), (258, 380), (280, 560), (40, 560), (62, 380), (80, 272)]));
    canvas.fill(white, &polygon(&[(132, 250), (146, 240), (174, 240), (188, 250), (160, 322)]));
    canvas.fill(shadow, &polygon(&[(146, 215), (174, 215), (175, 250), (160, 288), (145, 250)]));
    canvas.fill(0x2D5292, &polygon(&[(186, 248), (198, 255), (140, 392), (126, 392)]));
    canvas.fill(0x2D5292, &polygon(&[(134, 248), (158, 316), (151, 332), (122, 255)]));
    for (x, y) in [(104, 312), (214, 306), (192, 356), (86, 372), (236, 366)] {
        flower(&mut canvas, 0xA9C8F2, x, y);
    }
    canvas.fill(0xD4545C, &rectangle(104, 388, 112, 52));
    canvas.fill(0xF4CE7A, &rectangle(104, 410, 112, 6));

    canvas.fill(skin, &blob(&[(102, 105), (218, 105), (220, 190), (188, 226), (160, 240), (132, 226), (100, 190)]));
    for side in [-1, 1] {
        let x = |from_nose: i32| 160 + side * from_nose;
        canvas.fill(white, &oval(x(29), 176, 15, 15));
        canvas.fill(0x3C8C96, &oval(x(27), 176, 11, 15));
        canvas.fill(0x7FD0C8, &oval(x(27), 184, 7, 5));
        canvas.fill(0x000000, &oval(x(27), 174, 5, 8));
        canvas.fill(white, &oval(x(27) + 4, 169, 4, 4));
        canvas.fill(0x2E1C33, &blob(&[(x(11), 169), (x(20), 156), (x(40), 156), (x(51), 174), (x(39), 163), (x(21), 162)]));
        canvas.tint(0xF58C8C, 0.4, &oval(x(36), 199, 12, 5));
        canvas.fill(hair, &blob(&[(x(46), 110), (x(72), 110), (x(74), 200), (x(56), 272), (x(52), 200)]));
    }
    canvas.fill(0xC2606A, &blob(&[(150, 210), (160, 213), (170, 210), (165, 219), (155, 219)]));
    canvas.fill(hair, &blob(&[(88, 150), (88, 78), (160, 54), (232, 78), (232, 150), (200, 122), (120, 122)]));
    for (root, tip) in [(112, 104), (136, 126), (160, 156), (184, 190), (208, 216)] {
        canvas.fill(hair, &blob(&[(root - 20, 100), (root + 20, 100), (root + 13, 142), (tip, 164), (root - 15, 138)]));
    }
    canvas.tint(0xC9A2D6, 0.35, &blob(&[(104, 108), (128, 86), (192, 86), (216, 108), (188, 98), (132, 98)]));
    flower(&mut canvas, 0xFFB7C5, 216, 122);
    canvas.picture()
}

fn flower(canvas: &mut Canvas, colour: Colour, x: i32, y: i32) {
    for (dx, dy) in [(0, -7), (7, -2), (4, 6), (-4, 6), (-7, -2)] {
        canvas.fill(colour, &oval(x + dx, y + dy, 5, 5));
    }
    canvas.fill(0xF4CE7A, &oval(x, y, 3, 3));
}
