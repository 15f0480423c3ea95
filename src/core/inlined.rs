//! Versions of some standard functions that are certain to be inlined, for use in inner loops.
//!
//! A release build optimises each of its codegen units on its own (`lto = "off"`), which saves a
//! fifth of its time. Only a function marked `#[inline]` is then copied into every unit that calls
//! it. The standard versions of these rest on functions without that mark. Each use would be a real
//! call, and would hide an array's length from the vectoriser.
//!
//! Whether such a call is left depends on how the code falls into units. To find them all, profile a
//! build with `CARGO_PROFILE_RELEASE_CODEGEN_UNITS=2000`, which gives each module a unit of its own.

/// Like [`std::iter::zip`]. Prefer that for a long slice, where one call is nothing beside the loop.
#[inline(always)]
pub(crate) fn zip<A: IntoIterator, B: IntoIterator>(
    first: A,
    second: B,
) -> impl Iterator<Item = (A::Item, B::Item)> {
    let mut first = first.into_iter();
    let mut second = second.into_iter();
    std::iter::from_fn(
        #[inline(always)]
        move || Some((first.next()?, second.next()?)),
    )
}

/// Like [`slice::copy_from_slice`], into the start of `target`.
#[inline(always)]
pub(crate) fn copy<T: Copy, const N: usize>(target: &mut [T], source: &[T; N]) {
    target[..N].as_chunks_mut().0[0] = *source;
}

/// Like [`std::array::from_fn`], for an array that is not empty.
#[inline(always)]
pub(crate) fn from_fn<T: Copy, const N: usize>(mut item_at: impl FnMut(usize) -> T) -> [T; N] {
    const { assert!(N > 0) };
    let mut items = [item_at(0); N];
    for (index, item) in zip(1..N, &mut items[1..]) {
        *item = item_at(index);
    }
    items
}

/// Like [`array::map`], for an array that is not empty.
#[inline(always)]
pub(crate) fn map<T: Copy, U: Copy, const N: usize>(
    items: [T; N],
    mut change: impl FnMut(T) -> U,
) -> [U; N] {
    from_fn(
        #[inline(always)]
        |index| change(items[index]),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_agrees_with_the_standard_function() {
        assert!(zip([1, 2, 3], "ab".chars()).eq(std::iter::zip([1, 2, 3], "ab".chars())));
        assert!(zip([1], 0..).eq([(1, 0)]));
        assert_eq!(map([1, 2, 3], |item| 10 * item), [10, 20, 30]);

        let mut target = [0; 3];
        copy(&mut target, &[1, 2]);
        assert_eq!(target, [1, 2, 0]);

        // Each index is asked for once, and in order.
        let mut calls = 0;
        let numbered = from_fn(|index| {
            calls += 1;
            (index, calls)
        });
        assert_eq!(numbered, [(0, 1), (1, 2), (2, 3)]);
    }
}
