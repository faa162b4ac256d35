//! Which permutations a shader has, and the defines of each.

use std::collections::HashSet;

use shader_build_hlsl::Pragma;
use shader_build_hlsl::options::Define;
use shader_build_reflect::PermutationAxis;

use crate::{Message, error_at, with_suggestion};

/// The most combinations of one shader, excluded ones included.
const MAX_PERMUTATIONS: usize = 100_000;

/// A shader's permutations.
#[derive(Debug, Default)]
pub struct Plan {
    pub axes: Vec<PermutationAxis>,
    /// A combination is left out if it meets all the conditions of one of these.
    excluded: Vec<Vec<Condition>>,
}

#[derive(Debug)]
struct Condition {
    axis: usize,
    value: usize,
    equal: bool,
}

/// The macros that one permutation decides, each with its value or none.
#[derive(Debug, Default)]
pub struct Defines(Vec<(String, Option<String>)>);

impl Defines {
    /// Overrules what the options say about these macros.
    pub fn apply(self, defines: &mut Vec<Define>) {
        for (name, value) in self.0 {
            defines.retain(|known| known.name != name);
            defines.extend(value.map(|value| Define { name, value }));
        }
    }
}

impl Plan {
    pub fn of_axes(axes: Vec<PermutationAxis>) -> Plan {
        Plan { axes, excluded: Vec::new() }
    }

    /// Reads `permute NAME [VALUE...]` and `exclude CONDITION...` lines.
    pub fn read(pragmas: &[Pragma]) -> Result<Plan, Box<Message>> {
        let mut plan = Plan::default();
        for verb in ["permute", "exclude"] {
            for pragma in pragmas {
                let Some(rest) = pragma.text.trim_start().strip_prefix(verb) else { continue };
                let read = if verb == "permute" { plan.add_axis(rest) } else { plan.add_exclusion(rest) };
                read.map_err(|text| error_at(pragma.location.as_ref(), text))?;
            }
        }
        match pragmas.last().filter(|_| plan.numbers().is_empty()) {
            Some(last) => Err(error_at(last.location.as_ref(), "every permutation is excluded").into()),
            None => Ok(plan),
        }
    }

    fn add_axis(&mut self, text: &str) -> Result<(), String> {
        let mut words = text.split([' ', '\t', ',', '=']).filter(|word| !word.is_empty()).map(str::to_owned);
        let name = words.next().filter(|name| is_name(name)).ok_or("`permute` needs the name of a macro")?;
        let axis = PermutationAxis { name, values: words.collect() };
        match self.axes.iter().find(|known| known.name == axis.name) {
            Some(known) if *known == axis => return Ok(()),
            Some(_) => return Err(format!("`{}` is permuted twice, with different values", axis.name)),
            None if self.count().saturating_mul(axis.value_count()) > MAX_PERMUTATIONS => {
                return Err(format!("with `{}` there are more than {MAX_PERMUTATIONS} permutations", axis.name));
            }
            None => {}
        }
        let mut seen = HashSet::new();
        for (at, value) in axis.values.iter().enumerate() {
            if !is_name(value) && value.parse::<u64>().is_err() {
                return Err(format!("the value `{value}` of `{}` is neither a name nor a whole number", axis.name));
            }
            let clashes =
                |other: &PermutationAxis| other.values.iter().position(|v| v == value).is_some_and(|i| i != at);
            if !seen.insert(value) || is_name(value) && self.axes.iter().any(clashes) {
                return Err(format!("`{value}` is listed twice, so it would stand for two numbers; rename one"));
            }
        }
        self.axes.push(axis);
        match self.axes.iter().find(|axis| self.axes.iter().any(|other| other.values.contains(&axis.name))) {
            Some(axis) => Err(format!("`{}` is both permuted and a value; rename one", axis.name)),
            None => Ok(()),
        }
    }

    fn add_exclusion(&mut self, text: &str) -> Result<(), String> {
        let mut tight = text.replace([',', '&'], " ").split_whitespace().collect::<Vec<_>>().join(" ");
        for (loose, joined) in [("= ", "="), ("! ", "!"), (" =", "="), (" !=", "!="), ("==", "=")] {
            tight = tight.replace(loose, joined);
        }
        let conditions: Vec<_> = tight.split_whitespace().map(|term| self.condition(term)).collect::<Result<_, _>>()?;
        if conditions.is_empty() {
            return Err("`exclude` needs conditions, such as `!SHADOWS QUALITY=HIGH`".to_owned());
        }
        self.excluded.push(conditions);
        Ok(())
    }

    fn condition(&self, term: &str) -> Result<Condition, String> {
        let (left, value) = term.split_once('=').unwrap_or((term, "1"));
        let name = left.trim_matches('!');
        let axis = self.axes.iter().position(|axis| axis.name == name).ok_or_else(|| {
            with_suggestion(format!("`{name}` is not permuted"), name, self.axes.iter().map(|axis| axis.name.as_str()))
        })?;
        let names: Vec<&str> = self.axes[axis].values.iter().map(String::as_str).collect();
        let names = if names.is_empty() { vec!["0", "1"] } else { names };
        let found = names.iter().position(|known| *known == value);
        let value = found.ok_or_else(|| format!("compare `{name}` with one of `{}`", names.join("`, `")))?;
        Ok(Condition { axis, value, equal: name.len() == left.len() })
    }

    fn count(&self) -> usize {
        self.axes.iter().map(PermutationAxis::value_count).product()
    }

    /// The index of each axis's value in permutation `number`.
    fn digits(&self, number: u32) -> Vec<usize> {
        let mut rest = number as usize;
        let digit = |axis: &PermutationAxis| {
            let digit = rest % axis.value_count();
            rest /= axis.value_count();
            digit
        };
        self.axes.iter().map(digit).collect()
    }

    /// The numbers of the permutations that are not excluded, highest first. That one has the most switched on, so
    /// it declares the most, and the others can take their bindings from it.
    pub fn numbers(&self) -> Vec<u32> {
        let is_kept = |&number: &u32| {
            let digits = self.digits(number);
            !self.excluded.iter().any(|all| all.iter().all(|term| (digits[term.axis] == term.value) == term.equal))
        };
        (0..self.count() as u32).rev().filter(is_kept).collect()
    }

    /// A boolean that is off stays undefined, so that `#if` and `#ifdef` agree. Named values count from 0.
    pub fn defines(&self, number: u32) -> Defines {
        let mut defines = Vec::new();
        for (axis, digit) in self.axes.iter().zip(self.digits(number)) {
            for (at, value) in axis.values.iter().enumerate().filter(|(_, value)| is_name(value)) {
                defines.push((value.clone(), Some(at.to_string())));
            }
            let value = axis.values.get(digit).cloned().or_else(|| (digit == 1).then(|| "1".to_owned()));
            defines.push((axis.name.clone(), value));
        }
        Defines(defines)
    }

    /// Permutation `number` in the words of an `exclude` line.
    pub fn describe(&self, number: u32) -> String {
        let term = |(axis, digit): (&PermutationAxis, usize)| match axis.values.get(digit) {
            Some(value) => format!("{}={value}", axis.name),
            None => format!("{}{}", if digit == 0 { "!" } else { "" }, axis.name),
        };
        let terms: Vec<String> = self.axes.iter().zip(self.digits(number)).map(term).collect();
        format!("permutation `{}`", terms.join(" "))
    }
}

fn is_name(word: &str) -> bool {
    !word.starts_with(|c: char| c.is_ascii_digit()) && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
