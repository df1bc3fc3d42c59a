//! The limits that keep a hostile or mistaken pack from exhausting its host.

pub use orogen_ir::LimitExceeded;

/// Upper limits on what is loaded, compiled and evaluated. The defaults are far above real packs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in one JSON file.
    pub file_size: u64,
    /// Bytes inflated from one archive, nested jars included.
    pub inflated_size: u64,
    /// Bytes of memory that the files of one load take, once parsed.
    pub parsed_size: u64,
    /// Entries in one archive or folder.
    pub entry_count: u64,
    /// Levels of nesting in one JSON file.
    pub json_nesting: u64,
    /// Distinct nodes and spline points in a graph.
    pub node_count: u64,
    /// Entries in one biome source's list, or in one list of spawn targets.
    pub biome_entries: u64,
    /// Different biomes in one biome source. It cannot be raised above 65,535.
    pub biome_count: u64,
    /// Surface rules in one dimension's rule, counting a file each time that it is named, and a vein as 250.
    pub rule_size: u64,
    /// Instructions and octaves in one compiled kernel.
    pub instruction_count: u64,
    /// Instructions in one kernel for each node, spline point and octave of its graph, beyond the first 2¹⁸.
    pub growth: u64,
    /// Levels of `interpolated`, `find_top_surface` and `flat_cache` inside one another.
    pub region_nesting: u64,
    /// Samples in a volume that a caller asks for, and in all the corners that its `interpolated` nodes need.
    pub volume_size: u64,
    /// Work in one read, counted in evaluations of one operation at one position.
    pub work_per_read: u64,
    /// Work in one `find_top_surface` at one position, with any inside it, counted as its steps are taken.
    pub work_per_sample: u64,
    /// Work in the carvers of one chunk, counted in steps of their walks and in blocks that they test.
    pub carver_work: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_size: 16 << 20,
            inflated_size: 1 << 30,
            parsed_size: 1 << 29,
            entry_count: 200_000,
            json_nesting: 512,
            node_count: 1_000_000,
            biome_entries: 100_000,
            biome_count: 16_384,
            rule_size: 50_000,
            instruction_count: 4_000_000,
            growth: 16,
            region_nesting: 16,
            volume_size: 1 << 27,
            work_per_read: 1 << 34,
            work_per_sample: 1 << 24,
            carver_work: 1 << 27,
        }
    }
}

type Field = fn(&mut Limits) -> &mut u64;

macro_rules! fields {
    ($($name:ident),*) => { &[$((stringify!($name), |limits| &mut limits.$name)),*] };
}

const FIELDS: &[(&str, Field)] = fields![
    file_size,
    inflated_size,
    parsed_size,
    entry_count,
    json_nesting,
    node_count,
    biome_entries,
    biome_count,
    rule_size,
    instruction_count,
    growth,
    region_nesting,
    volume_size,
    work_per_read,
    carver_work,
    work_per_sample
];

impl Limits {
    /// Sets the field called `name`, as read from a host's configuration. `-` may stand for `_`.
    ///
    /// # Errors
    /// If there is no such field. The message lists them.
    pub fn set(&mut self, name: &str, value: u64) -> Result<(), String> {
        let (_, field) = FIELDS.iter().find(|field| field.0 == name.replace('-', "_")).ok_or_else(|| {
            let names: Vec<&str> = FIELDS.iter().map(|field| field.0).collect();
            format!("there is no limit `{name}`: the limits are {}", names.join(", "))
        })?;
        *field(self) = value;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_limit_can_be_set_by_name() {
        assert_eq!(FIELDS.len(), size_of::<Limits>() / size_of::<u64>());
        let mut limits = Limits::default();
        limits.set("node-count", 7).unwrap();
        assert!(limits.set("nodes", 8).unwrap_err().contains("node_count"));
        assert_eq!(limits, Limits { node_count: 7, ..Limits::default() });
    }
}
