// Bounds what a plugin sends and keeps.
const MAX_TEXT = 128 << 10;
const MAX_REMEMBERED = 2000;

/**
 * Keeps both ends of a long text, which is all that retro looks at.
 * @param {unknown} value
 */
export const ends = (value) => (typeof value === 'string' && value.length > MAX_TEXT ? `${value.slice(0, MAX_TEXT / 2)}\n…\n${value.slice(-MAX_TEXT / 2)}` : value);

/**
 * Does the same for each of a tool's arguments, which are one text if the model's JSON was broken.
 * @param {unknown} given
 */
export const endsOfEach = (given) => (given && typeof given === 'object' ? Object.fromEntries(Object.entries(given).map(([key, value]) => [key, ends(value)])) : ends(given));

/**
 * Sets a key, and drops the oldest ones from a map that is full.
 * @template K, V
 * @param {Map<K, V>} map
 * @param {K} key
 * @param {V} value
 */
export function remember(map, key, value) {
  map.delete(key);
  map.set(key, value);
  for (const oldest of map.keys()) {
    if (map.size <= MAX_REMEMBERED) break;
    map.delete(oldest);
  }
}
