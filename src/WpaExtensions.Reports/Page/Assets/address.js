/** The view, which lives in the address so that a link or Back brings it back. `from` and `to` are in nanoseconds. */
class Address {
  static IDS = /** @type {const} */ (['trace', 'finding', 'process', 'thread']);
  static FILTER = 'filter.';

  /** @type {((view: View) => void)[]} */
  followers = [];
  view = Address.parse(location.hash);
  gesture = '';

  /** Links in the markup name an element, as in `#t2-f5`, so that they work without scripts too. @param {string} hash @returns {View} */
  static parse(hash) {
    const [, trace, finding] = /^#t(\d+)(?:-f(\d+))?$/.exec(hash) ?? [];
    const keys = new URLSearchParams(trace ? { trace, finding: finding ?? '' } : hash.slice(1));
    const number = (/** @type {string} */ key) => (keys.get(key) && Number.isFinite(Number(keys.get(key))) ? Number(keys.get(key)) : null);
    const [from, to] = [number('from'), number('to')];
    const [start, end] = [(from ?? 0) / 1000, (to ?? Infinity) / 1000].sort((a, b) => a - b);
    return {
      trace: number('trace'),
      finding: number('finding'),
      process: number('process'),
      thread: number('thread'),
      range: from === null && to === null ? null : { start, end },
      filters: Object.fromEntries(
        [...keys].filter(([key]) => key.startsWith(Address.FILTER)).map(([key, words]) => [key.slice(Address.FILTER.length), words]),
      ),
    };
  }

  /** @param {View} view */
  static format(view) {
    const pairs = [
      ['from', view.range && Math.round(view.range.start * 1000)],
      ['to', view.range && Math.round(view.range.end * 1000)],
      ...Address.IDS.map(key => [key, view[key]]),
      ...Object.entries(view.filters).map(([table, words]) => [Address.FILTER + table, words]),
    ];
    const given = pairs.filter(([, value]) => value !== null && value !== '' && value !== Infinity);
    return `#${new URLSearchParams(given.map(pair => pair.map(String)))}`;
  }

  /** Calls back now, and after each change. @param {(view: View) => void} follower */
  follow(follower) {
    this.followers.push(follower);
    follower(this.view);
  }

  /** @param {Partial<View>} changes @param {string} gesture Changes of one gesture, such as typing, are one step for Back. */
  go(changes, gesture = '') {
    const view = { ...this.view, ...changes };
    const hash = Address.format(view);
    if (hash === Address.format(this.view)) return;
    history[gesture && gesture === this.gesture ? 'replaceState' : 'pushState']('seen', '', hash);
    this.show(view, gesture);
  }

  /** @param {View} view */
  show(view, gesture = '') {
    Object.assign(this, { view, gesture });
    for (const follower of this.followers) follower(view);
  }
}
