//! Checks that quote HLSL from two files. They run in constants, so `cargo build` reports them and `cargo check` does
//! not.

use super::StageList;
use crate::info::{BindingInfo, EntryInfo, SetInfo, Stage, Usage, used_in_front};

/// Fails the build with the concatenation of `parts`.
const fn fail(parts: &[&str]) -> ! {
    let (mut text, mut length, mut part) = ([0; 2048], 0, 0);
    while part < parts.len() {
        let bytes = parts[part].as_bytes();
        if length + bytes.len() <= text.len() {
            text.split_at_mut(length).1.split_at_mut(bytes.len()).0.copy_from_slice(bytes);
            length += bytes.len();
        }
        part += 1;
    }
    match str::from_utf8(text.split_at(length).0) {
        Ok(message) => panic!("{}", message),
        Err(_) => unreachable!(),
    }
}

/// Runs `$body` for each element of a slice, as constants have no `for`.
macro_rules! each {
    ($item:ident in $slice:expr => $body:block) => {{
        let mut rest = $slice;
        while let [$item, tail @ ..] = rest {
            rest = tail;
            $body
        }
    }};
}

/// Fails if `back` and an earlier stage of its pipeline use overlapping registers or different push constants.
pub const fn agree(&StageList(front, earlier): &StageList, back: &EntryInfo) {
    if let Some(earlier) = earlier {
        agree(earlier, back);
    }
    if let (Some(first), Some(second)) = (front.push_constants, back.push_constants)
        && first.fingerprint != second.fingerprint
    {
        let advice = " use different push constants; declare one struct for both, in a header";
        fail(&["`", front.name, "` in ", front.path, " and `", back.name, "` in ", back.path, advice]);
    }
    each!(first in front.sets => {
        each!(second in back.sets => {
            if first.set == second.set && first.fingerprint != second.fingerprint {
                disjoint(first, second);
            }
        });
    });
}

const fn disjoint(front: &SetInfo, pixel: &SetInfo) {
    each!(first in front.bindings => {
        // Skipping early keeps large spaces within the steps that a constant may take.
        if !used_in_front(first) {
            continue;
        }
        each!(second in pixel.bindings => {
            if second.usage.has(Usage::by(Stage::Pixel)) && first.overlaps(second) {
                let advice = "; give one another register, or if they are one resource, declare it once in a header";
                fail_with_lines(first, second, "` overlap, and one pipeline uses both", advice);
            }
        });
    });
}

#[rustfmt::skip]
const fn fail_with_lines(first: &BindingInfo, second: &BindingInfo, problem: &str, advice: &str) {
    fail(&[
        "`", first.name, "` and `", second.name, problem, advice,
        "\n", first.position, ": ", first.line,
        "\n", second.position, ": ", second.line,
    ]);
}

/// Fails if two stages' parts of one space bring an array and a constant buffer together, which wgpu forbids.
#[cfg(feature = "wgpu")]
pub const fn fit_wgpu_groups(front: &EntryInfo, pixel: &EntryInfo) {
    const fn used(set: &SetInfo, array: bool) -> Option<&BindingInfo> {
        each!(binding in set.bindings => {
            if binding.usage.has(Usage::USED) && if array { binding.is_array() } else { binding.excludes_arrays() } {
                return Some(binding);
            }
        });
        None
    }
    each!(first in front.sets => {
        each!(second in pixel.sets => {
            if first.set == second.set
                && let ((Some(array), Some(buffer)), _) | (_, (Some(array), Some(buffer))) =
                    ((used(first, true), used(second, false)), (used(second, true), used(first, false)))
            {
                let problem = "` are in one space, and wgpu keeps arrays from constant buffers and dynamic offsets";
                fail_with_lines(array, buffer, problem, "; move one to another space");
            }
        });
    });
}

/// Fails if a given group has another wgpu layout than the pipeline, as happens between packages.
#[cfg(feature = "wgpu")]
pub const fn same_use(mut given: Option<&super::LayoutList>, stages: [&EntryInfo; 2]) {
    while let Some(super::LayoutList(group, rest)) = given {
        each!(stage in stages.as_slice() => {
            let own = match (group.pixel, stage.stage) {
                (Some(pixel), Stage::Pixel) => pixel,
                _ => group.front,
            };
            each!(set in stage.sets => {
                if set.fingerprint == own.fingerprint && set.use_fingerprint != own.use_fingerprint {
                    fail(&[
                        "the space of `",
                        set.bindings[0].name,
                        "` is used differently by the bind group's package and by ",
                        stage.path,
                        ", so wgpu's layouts differ; bind this package's own space, ",
                        "or state its use in the header with `#pragma shader_build`",
                    ]);
                }
            });
        });
        given = *rest;
    }
}
