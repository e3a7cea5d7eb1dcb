// Where the rows, or the columns, of a sheet lie in pixels.

export class Ruler {
  /** @param {number} count @param {(line: number) => number} sizeOf A hidden line has 0. */
  constructor(count, sizeOf) {
    this.count = count;
    this.ends = new Float64Array(count + 1);
    for (let line = 1; line <= count; line++) this.ends[line] = this.ends[line - 1] + sizeOf(line);
    this.length = this.ends[count];
  }

  /** @param {number} line */
  start(line) {
    return this.ends[Math.min(line - 1, this.count)];
  }

  /** @param {number} line */
  end(line) {
    return this.ends[Math.min(line, this.count)];
  }

  /** The line that covers a pixel. @param {number} offset */
  at(offset) {
    let [low, high] = [1, this.count];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.ends[middle] > Math.max(offset, 0)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** The lines that show between two pixels. @param {number} from @param {number} to */
  between(from, to) {
    const lines = [];
    for (
      let offset = Math.max(from, 0);
      offset < Math.min(to, this.length);
      offset = this.end(this.at(offset))
    ) {
      lines.push(this.at(offset));
    }
    return lines;
  }

  /** The next line that shows, forwards or backwards. @param {number} line @param {number} direction */
  next(line, direction) {
    if (!direction) return line;
    return this.at(direction > 0 ? this.end(line) : this.start(line) - 1);
  }
}
