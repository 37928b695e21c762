//! A numbered list of moves, whose items may have other lines between them.

use crate::base::patterns::patterns;
use crate::base::text::number;

patterns! {
    /// The start of a line such as `1. right` or `**Step 2:** down`.
    NUMBERED_ITEM = r"\A[ \t]*\**(?:(?:step|move) *)?(?<number>\d+)\**[.):]\**[ \t]";
}

/// The number of a line that is an item of a numbered list.
pub(super) fn item_number(line: &[u8]) -> Option<u32> {
    let item = NUMBERED_ITEM.captures(line)?;
    number(&item["number"])
}

/// The items of the list that some lines start with, up to one whose number does not follow.
pub(super) fn first_list<'t>(lines: &[&'t [u8]]) -> Vec<&'t [u8]> {
    let mut items = Vec::new();
    let mut last: Option<u32> = None;
    for &line in lines {
        let Some(number) = item_number(line) else {
            continue;
        };
        if let Some(last) = last
            && last.checked_add(1) != Some(number)
        {
            break;
        }
        last = Some(number);
        items.push(line);
    }
    items
}

/// The items of the last list in some lines, which starts at the last item with the number 0 or 1.
/// It is `None` if there is no such item, or if the numbers after it do not count up by one.
pub(super) fn last_list<'t>(lines: &[&'t [u8]]) -> Option<Vec<&'t [u8]>> {
    let start = lines
        .iter()
        .rposition(|line| item_number(line).is_some_and(|number| number <= 1))?;
    let items = first_list(&lines[start..]);
    let all_items = lines[start..]
        .iter()
        .filter(|line| item_number(line).is_some())
        .count();
    (items.len() == all_items).then_some(items)
}
