// Playing an answer that unfolds in time: a search, or a fleet.
import { element } from "./dom.mjs";

/** A replay takes about so many seconds, unless that would be slower than the least rate. */
const DURATION = 6;
const LEAST_MOMENTS_A_SECOND = 8;

export class Player {
  #view;
  #slider = /** @type {HTMLInputElement} */ (element("moment"));
  #frame = 0;

  /** @param {import("./view.mjs").View} view */
  constructor(view) {
    this.#view = view;
    element("play").onclick = () => (this.#frame ? this.#pause() : this.play());
    element("step").onclick = () => this.#seek(view.moment < this.#moments ? view.moment + 1 : 1);
    this.#slider.oninput = () => this.#seek(this.#slider.valueAsNumber);
  }

  get #moments() {
    return this.#view.answer?.moments ?? 0;
  }

  /** Takes up the view's answer, at its end. */
  reset() {
    element("player").hidden = this.#moments === 0;
    this.#slider.max = String(this.#moments);
    this.#seek(this.#moments);
  }

  play() {
    if (this.#moments === 0) return;
    const first = this.#view.moment % this.#moments;
    const rate = Math.max(LEAST_MOMENTS_A_SECOND, this.#moments / DURATION) / 1000;
    const begun = performance.now();
    const advance = () => {
      const moment = first + Math.floor((performance.now() - begun) * rate);
      if (moment >= this.#moments) return this.#seek(this.#moments);
      this.#show(moment);
      this.#frame = requestAnimationFrame(advance);
    };
    element("play").textContent = "Pause";
    advance();
  }

  #pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    element("play").textContent = "Play";
  }

  /** @param {number} moment */
  #seek(moment) {
    this.#pause();
    this.#show(moment);
  }

  /** @param {number} moment */
  #show(moment) {
    this.#view.moment = this.#slider.valueAsNumber = moment;
    element("counters").textContent = this.#view.answer?.counters?.(moment) ?? "";
    this.#view.redraw();
  }
}
