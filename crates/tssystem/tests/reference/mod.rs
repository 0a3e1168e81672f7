//! A plain reader and writer of scenarios: the tests' oracle and the benchmark's baseline.
#![allow(dead_code, reason = "each user takes what it needs")]

pub type Instruction = (u32, Vec<u8>);

/// XORs with the key stream of another implementation of MT19937.
pub fn cipher(program: &mut [u8]) {
    // `rand_mt` recovers a state from outputs, so the seeded words are tempered on the way in.
    let mut x = 0xDDCB_ACBA_u32;
    let outputs: [u32; 624] = std::array::from_fn(|_| {
        let y = x.wrapping_mul(69069).wrapping_add(1);
        let mut word = (x & 0xFFFF_0000) | (y >> 16);
        x = y.wrapping_mul(69069).wrapping_add(1);
        word ^= word >> 11;
        word ^= (word << 7) & 0x9D2C_5680;
        word ^= (word << 15) & 0xEFC6_0000;
        word ^ (word >> 18)
    });
    let mut generator = rand_mt::Mt::from(outputs);
    program.iter_mut().for_each(|byte| *byte ^= generator.next_u32() as u8);
}

pub fn string(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

/// A file with the given bytes for its two tables.
pub fn file(tables: &[u8], instructions: &[Instruction], terminator: &[u8]) -> Vec<u8> {
    let encode = |(opcode, argument): &Instruction| {
        [opcode.to_le_bytes().to_vec(), string(argument)].concat()
    };
    let mut program: Vec<u8> =
        instructions.iter().flat_map(encode).chain(terminator.iter().copied()).collect();
    cipher(&mut program);
    [tables, &string(&program)].concat()
}

/// The instructions of a file whose tables are empty.
pub fn instructions(file: &[u8]) -> Vec<Instruction> {
    let mut program = file[12..].to_vec();
    cipher(&mut program);
    let number = |at: usize| {
        program.get(at..at + 4).map_or(0, |bytes| u32::from_le_bytes(bytes.try_into().unwrap()))
    };
    let (mut at, mut instructions) = (0, Vec::new());
    while number(at) != 0 {
        let end = at + 8 + number(at + 4) as usize;
        instructions.push((number(at), program[at + 8..end].to_vec()));
        at = end;
    }
    instructions
}

/// A file of about `size` bytes of dialogue.
pub fn generated(size: usize) -> Vec<u8> {
    let frame = [(0x48, 0), (0x07, 4), (0xA3, 9), (0x32, 44), (0x45, 0)]
        .map(|(opcode, length)| (opcode, vec![b'a'; length]));
    file(&[0; 8], &frame.iter().cycle().take(size / 97 * 5).cloned().collect::<Vec<_>>(), &[0; 4])
}
