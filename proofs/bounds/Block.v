(** The block bound: a lower bound on the cost of every cut inside a block of rows.

    With counts [a] before the block, [m] in it and [b] after it, a cut inside it divides [m] into
    some [u] and [v]. The cost is lowest if each class in the block forms a separate pure node. *)

From Puretree Require Export Boundary.

Definition one_hot (c : nat) : vector := fun j => if c =? j then 1 else 0.

Section Block.
  Variables (k : nat) (phi : vector -> R).
  Hypothesis Hphi : concave k phi.
  Notation Phi := (mass k phi).

  Lemma mass_pure c : (c < k)%nat -> Phi (one_hot c) = phi (one_hot c).
  Proof.
    intros Hc. unfold mass, normalize, one_hot.
    rewrite (sum_single k c (fun _ => 1) Hc), Rmult_1_l. f_equal. extensionality j.
    destruct (Nat.ltb_spec j k), (Nat.eqb_spec c j); lra || lia.
  Qed.

  Lemma pure_nodes_minimise_cost v : nonneg k v -> sum k (fun c => v c * phi (one_hot c)) <= Phi v.
  Proof.
    intros Hv. set (by_class := fun c => scale (v c) (one_hot c)).
    rewrite (mass_ext k phi v (parent k by_class)), (sum_ext k _ (fun c => Phi (by_class c))).
    - apply cost_le_parent; [easy |]. intros c Hc. apply nonneg_scale; [auto |].
      intros j _. unfold one_hot. destruct (c =? j); lra.
    - intros c Hc. unfold by_class. now rewrite mass_scale, mass_pure.
    - intros j Hj. rewrite <- (sum_single k j v Hj). apply sum_ext. intros c _.
      unfold by_class, scale, one_hot. rewrite (Nat.eqb_sym c j). destruct (j =? c); lra.
  Qed.

  (** A lower bound on the impurity of pure nodes: 0 for entropy, Gini and misclassification. *)
  Variable phi_min : R.
  Hypothesis Hphi_min : forall c, (c < k)%nat -> phi_min <= phi (one_hot c).

  Lemma mass_lower_bound v : nonneg k v -> sum k v * phi_min <= Phi v.
  Proof.
    intros Hv. eapply Rle_trans; [| now apply pure_nodes_minimise_cost].
    rewrite <- sum_scale_r. apply sum_le. auto using Rmult_le_compat_l.
  Qed.

  Variables a u v b : vector.
  Hypotheses (Ha : nonneg k a) (Hu : nonneg k u) (Hv : nonneg k v) (Hb : nonneg k b).
  Let m := add u v.
  Let cut := binary (add a u) (add v b).

  Theorem block_bound : Phi a + Phi b + sum k m * phi_min <= cost 2 k phi cut.
  Proof.
    unfold cut, m. rewrite cost_binary, sum_add.
    pose proof (mass_superadditive k phi a u Hphi Ha Hu). pose proof (mass_lower_bound u Hu).
    pose proof (mass_superadditive k phi v b Hphi Hv Hb). pose proof (mass_lower_bound v Hv). lra.
  Qed.

  (** [best] is any split of the same node, on any column. The conclusion is strict, so skipping
      the block loses no tie either. *)
  Theorem skipped_block_is_worse r best :
    (forall j, (j < k)%nat -> parent r best j = parent 2 cut j) -> 0 < total 2 k cut ->
    cost r k phi best < Phi a + Phi b + sum k m * phi_min ->
    gain 2 k phi cut < gain r k phi best.
  Proof.
    intros Hsame Hn Hskip. apply Rnot_le_lt. rewrite gain_le_iff_cost by easy.
    pose proof block_bound. lra.
  Qed.

  (** The same bound as the builder computes it from the cuts at the two ends of the block: the gain
      of the first, and the size and impurity of the right branch of each. *)
  Theorem block_bound_on_gain :
    let node_counts := add a (add m b) in
    let excess right := sum k right / sum k node_counts * (phi (normalize k right) - phi_min) in
    0 < sum k node_counts ->
    gain 2 k phi cut <= gain 2 k phi (binary a (add m b)) + excess (add m b) - excess b.
  Proof.
    intros node_counts excess Hn. pose proof block_bound as Hbound. unfold cut in *.
    rewrite cost_binary in Hbound.
    rewrite !(gain_binary k phi _ _ node_counts)
      by (easy || (extensionality j; cbv - [Rplus]; lra)).
    apply (Rle_trans _ ((Phi node_counts - (Phi a + Phi b + sum k m * phi_min)) / sum k
      node_counts)).
    - apply div_le; lra.
    - unfold excess, mass. rewrite (sum_add k m b). lra.
  Qed.
End Block.
