export const SEED = Number(process.env.INQUEST_TEST_SEED ?? 20250301);

export function seeded(seed: number) {
  let state = seed;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  return { chance: (share: number) => next() < share, below: (bound: number) => Math.floor(next() * bound) };
}
