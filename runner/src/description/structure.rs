//! What the shrinker sees of an input.

/// Take `size` things out of a list, from index `at` on.
#[derive(Clone, Copy)]
pub struct Cut {
    pub list: usize,
    pub at: usize,
    pub size: usize,
}

/// An input seen as numbers and lists. Its edits need not be valid.
pub trait Structure {
    fn values(&self) -> Vec<i128>;
    /// Counts change by cuts alone.
    fn is_count(&self, index: usize) -> bool;
    /// The length of each thing that can be cut.
    fn lists(&self) -> Vec<usize>;
    fn with_values(&self, values: Vec<i128>) -> Option<Vec<u8>>;
    /// The inputs that the cut could mean.
    fn cut(&self, cut: Cut) -> Vec<Vec<u8>>;

    /// How many things it holds.
    fn size(&self) -> usize {
        self.values().len()
    }

    fn plain_indices(&self) -> Vec<usize> {
        (0..self.values().len()).filter(|&index| !self.is_count(index)).collect()
    }
}
