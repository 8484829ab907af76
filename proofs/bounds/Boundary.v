(** Boundary points: no cut inside a run has a higher gain than both ends of the run.

    Sort a node's rows by a column. A run is an interval in which the counts to the left of the cut
    move along a straight line, as they do when its rows all have one class. With counts [a] before
    the run, [m] in it and [b] after it, a cut inside it has a + t m on its left. *)

From Puretree Require Export Gain.

Definition binary (left right : vector) : table := fun i => if i =? 0 then left else right.

Lemma cost_binary k phi u v : cost 2 k phi (binary u v) = mass k phi u + mass k phi v.
Proof. unfold cost, binary. simpl. lra. Qed.

Lemma parent_binary u v : parent 2 (binary u v) = add u v.
Proof. extensionality j. unfold parent, binary, add. simpl. lra. Qed.

Lemma gain_binary k phi u v node_counts : add u v = node_counts -> 0 < sum k node_counts ->
  gain 2 k phi (binary u v) =
    (mass k phi node_counts - (mass k phi u + mass k phi v)) / sum k node_counts.
Proof.
  intros <- Hn. rewrite gain_by_cost; rewrite <- sum_parent, parent_binary, ?cost_binary; easy.
Qed.

Definition cut_in_run (a m b : vector) (t : R) : table :=
  binary (add a (scale t m)) (add b (scale (1 - t) m)).

Section Run.
  Variables (k : nat) (phi : vector -> R) (a m b : vector).
  Hypotheses (Hphi : concave k phi) (Ha : nonneg k a) (Hm : nonneg k m) (Hb : nonneg k b).
  Hypothesis Hn : 0 < sum k (add a (add m b)).
  Let gain_at t := gain 2 k phi (cut_in_run a m b t).

  Lemma mass_along_run base s0 s1 t : nonneg k base -> 0 <= s0 -> 0 <= s1 -> 0 <= t <= 1 ->
    (1 - t) * mass k phi (add base (scale s0 m)) + t * mass k phi (add base (scale s1 m))
    <= mass k phi (add base (scale ((1 - t) * s0 + t * s1) m)).
  Proof.
    intros. eapply Rle_trans; [apply mass_concave; auto using nonneg_add, nonneg_scale |].
    right. apply mass_ext. intros j _. unfold mix, add, scale. lra.
  Qed.

  Theorem gain_convex_in_run t : 0 <= t <= 1 -> gain_at t <= (1 - t) * gain_at 0 + t * gain_at 1.
  Proof.
    intros Ht. unfold gain_at, cut_in_run.
    rewrite !(gain_binary k phi _ _ (add a (add m b)))
      by (easy || (extensionality j; unfold add, scale; lra)).
    pose proof (mass_along_run a 0 1 t Ha ltac:(lra) ltac:(lra) Ht) as Hleft.
    pose proof (mass_along_run b (1 - 0) (1 - 1) t Hb ltac:(lra) ltac:(lra) Ht) as Hright.
    replace ((1 - t) * 0 + t * 1) with t in Hleft by lra.
    replace ((1 - t) * (1 - 0) + t * (1 - 1)) with (1 - t) in Hright by lra.
    unfold Rdiv. rewrite <- !Rmult_assoc, <- Rmult_plus_distr_r. apply div_le; lra.
  Qed.

  Theorem boundary_points_suffice t : 0 <= t <= 1 -> gain_at t <= Rmax (gain_at 0) (gain_at 1).
  Proof.
    intros Ht. pose proof (gain_convex_in_run t Ht).
    pose proof (Rmax_l (gain_at 0) (gain_at 1)). pose proof (Rmax_r (gain_at 0) (gain_at 1)). nra.
  Qed.

  (** The form that the builder uses. A cut is at least one row, a fraction [step] of the run, from
      either end. So its gain is below that of the better end by at least [step] times the
      difference between the ends. *)
  Theorem chord_bound step t : 0 <= step -> step <= t <= 1 - step ->
    gain_at t <= Rmax (gain_at 0) (gain_at 1) - step * Rabs (gain_at 0 - gain_at 1).
  Proof.
    intros Hstep Ht. pose proof (gain_convex_in_run t ltac:(lra)).
    unfold Rmax, Rabs. destruct Rle_dec, Rcase_abs; nra.
  Qed.

  (** So the first best cut and the last best cut are both ends of runs. The builder can use this
      only where the end is a legal cut, which the ends of the column are not. *)
  Theorem best_inside_run_ties_both_ends t : 0 < t < 1 ->
    gain_at 0 <= gain_at t -> gain_at 1 <= gain_at t ->
    gain_at 0 = gain_at t /\ gain_at 1 = gain_at t.
  Proof. intros Ht H0 H1. pose proof (gain_convex_in_run t ltac:(lra)). split; nra. Qed.
End Run.
