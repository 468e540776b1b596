/* to_points, to_cells, cell_size and normal need a mesh with its cells, which only the dataset
 * runtime has. */
