// Bitwise majority, with a binary counter for each of 128 positions held across bit planes.

/** The carry of adding three bits. */
function carryOf(a: v128, b: v128, c: v128): v128 {
  return v128.bitselect(c, a, v128.xor(a, b));
}

/**
 * out[a] is the majority of the `q` codes whose numbers are picks[a][0..q); the first of them breaks a tie.
 * `stride` is a code's size in bytes, a multiple of 16, and a code of zeros lies before the first.
 * `planes` has room for 32 vectors, and then 4 (q + 4) bytes.
 */
export function majority(
  codes: usize,
  stride: usize,
  picks: usize,
  attempts: i32,
  q: i32,
  planes: usize,
  out: usize,
): void {
  const votes = q | 1;
  const depth = max(3, 32 - clz(votes));
  // Starting from here, the counter's top plane is set just when more than half of the votes are 1.
  const start = (1 << (depth - 1)) - (votes + 1) / 2;
  const top = planes + <usize>(depth - 1) * 16;
  // The voters' addresses, filled up with the code of zeros to a multiple of four.
  const voters = planes + 32 * 16;
  const end = voters + <usize>((votes + 3) & ~3) * 4;
  for (let at = voters; at < end; at += 4) store<usize>(at, codes - stride);
  for (let attempt = 0; attempt < attempts; attempt++, picks += <usize>q * 4, out += stride) {
    for (let vote = 0; vote < votes; vote++) {
      store<usize>(voters + <usize>vote * 4, codes + load<usize>(picks + <usize>(vote < q ? vote : 0) * 4) * stride);
    }
    for (let at: usize = 0; at < stride; at += 16) {
      let ones = i32x4.splat(-(start & 1));
      let twos = i32x4.splat(-((start >> 1) & 1));
      let isOver = i32x4.splat(0);
      for (let k = 2; k < depth - 1; k++) v128.store(planes + <usize>k * 16, i32x4.splat(-((start >> k) & 1)));
      for (let voter = voters; voter < end; voter += 16) {
        const a = v128.load(load<usize>(voter) + at);
        const b = v128.load(load<usize>(voter, 4) + at);
        const c = v128.load(load<usize>(voter, 8) + at);
        const d = v128.load(load<usize>(voter, 12) + at);
        const first = carryOf(a, b, ones);
        ones = v128.xor(ones, v128.xor(a, b));
        const second = carryOf(c, d, ones);
        ones = v128.xor(ones, v128.xor(c, d));
        let carry = carryOf(first, second, twos);
        twos = v128.xor(twos, v128.xor(first, second));
        for (let plane = planes + 32; plane < top; plane += 16) {
          const held = v128.load(plane);
          v128.store(plane, v128.xor(held, carry));
          carry = v128.and(held, carry);
        }
        isOver = v128.or(isOver, carry);
      }
      v128.store(out + at, isOver);
    }
  }
}

/**
 * Likewise for 16-bit symbols, 8 positions at once: the commonest, and of several the first to reach that count.
 * `column` has room for `q` vectors.
 */
export function commonest(
  codes: usize,
  stride: usize,
  picks: usize,
  attempts: i32,
  q: i32,
  column: usize,
  out: usize,
): void {
  for (let attempt = 0; attempt < attempts; attempt++, picks += <usize>q * 4) {
    for (let offset: usize = 0; offset < stride; offset += 16, out += 16) {
      let most = i16x8.splat(-1);
      let leader = most;
      for (let k: usize = 0; k < <usize>q; k++) {
        const symbols = v128.load(codes + load<usize>(picks + k * 4) * stride + offset);
        const end = column + k * 16;
        let earlier = i16x8.splat(0);
        for (let at = column; at < end; at += 16) earlier = i16x8.sub(earlier, i16x8.eq(symbols, v128.load(at)));
        v128.store(end, symbols);
        leader = v128.bitselect(symbols, leader, i16x8.gt_s(earlier, most));
        most = i16x8.max_s(most, earlier);
      }
      v128.store(out, leader);
    }
  }
}
