/** Sorts by dealing values into equal ranges, twice. On millions of scores it is several times faster than `sort()`. */

type Values = Float64Array | Float32Array;

const SMALL = 4096;
const OUTER_BUCKETS = 1024;
const SAMPLE = 4096;
/** An inner bucket larger than this, from a very uneven spread, is left to `sort()`. */
const LONGEST_INSERTION = 48;

/** Deals sign x values into `target` by bucket, and leaves each bucket's end in `ends`. */
function deal(values: Values, sign: number, low: number, high: number, ends: Int32Array, target: Float64Array): void {
  const last = ends.length - 1;
  const scale = Number.isFinite(last / (high - low)) ? last / (high - low) : 0;
  const bucketOf = (value: number): number => {
    const place = (value - low) * scale;
    return place > 0 ? (place < last ? place | 0 : last) : 0;
  };
  ends.fill(0);
  for (let i = 0; i < values.length; i++) ends[bucketOf(sign * values[i])]++;
  for (let bucket = 0, start = 0; bucket <= last; bucket++) {
    const size = ends[bucket];
    ends[bucket] = start;
    start += size;
  }
  for (let i = 0; i < values.length; i++) {
    const value = sign * values[i];
    target[ends[bucketOf(value)]++] = value;
  }
}

function sortBucket(bucket: Float64Array, scratch: Float64Array, allEnds: Int32Array): void {
  let [low, high] = [bucket[0], bucket[0]];
  for (let i = 1; i < bucket.length; i++) {
    if (bucket[i] < low) low = bucket[i];
    if (bucket[i] > high) high = bucket[i];
  }
  if (!(high > low)) return;
  const ends = allEnds.subarray(0, 2 * bucket.length);
  deal(bucket, 1, low, high, ends, scratch);
  for (let k = 0, start = 0; k < ends.length; start = ends[k++]) {
    if (ends[k] - start > LONGEST_INSERTION) scratch.subarray(start, ends[k]).sort();
  }
  for (let i = 0; i < bucket.length; i++) {
    const value = scratch[i];
    let at = i;
    for (; at > 0 && bucket[at - 1] > value; at--) bucket[at] = bucket[at - 1];
    bucket[at] = value;
  }
}

/** The finite values times `sign`, ascending, in a new array. */
export function sortedCopy(values: Values, sign: 1 | -1): Float64Array {
  if (values.length <= SMALL) return Float64Array.from(values, (value) => sign * value).sort();
  const sample = sortedCopy(
    Float64Array.from({ length: SAMPLE }, (_, k) => values[Math.floor((k * values.length) / SAMPLE)]),
    sign,
  );
  const sorted = new Float64Array(values.length);
  const ends = new Int32Array(OUTER_BUCKETS);
  deal(values, sign, sample[2], sample[SAMPLE - 3], ends, sorted);
  const buckets = Array.from(ends, (end, k) => sorted.subarray(k > 0 ? ends[k - 1] : 0, end));
  const largest = Math.max(...buckets.map(({ length }) => length));
  const [scratch, innerEnds] = [new Float64Array(largest), new Int32Array(2 * largest)];
  for (const bucket of buckets) sortBucket(bucket, scratch, innerEnds);
  return sorted;
}
