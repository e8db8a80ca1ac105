// Sorted lists that grow near their ends.

// Binary search: the index of the last item that passes the test, or -1. All the items that pass
// must come before all that fail.
function lastIndex(items, passes) {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

// Adds items to a sorted list, and returns the first index that changed. It touches nothing before
// that index.
function mergeInto(list, added, compare) {
  if (!added.length) return list.length;
  const placeIn = (items, item) => lastIndex(items, (each) => compare(each, item) <= 0) + 1;
  const sorted = [...added].sort(compare), first = placeIn(list, sorted[0]);
  const tail = list.splice(first);
  let taken = 0;
  for (const item of sorted) {
    for (const end = placeIn(tail, item); taken < end; ) list.push(tail[taken++]);
    list.push(item);
  }
  while (taken < tail.length) list.push(tail[taken++]);
  return first;
}

// A map from each key to the items that have it.
function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
