(** Level ordering: with two classes, some best subset of levels is a prefix of the levels sorted by
    class probability.

    Row [i] of [T] holds the counts of level [i]. An assignment [w] sends the fraction [w i] of each
    level to the left; a subset is an assignment of zeros and ones.

    Among the assignments of a given size, a partial prefix minimises the count of class 1 and a
    partial suffix maximises it. So every assignment lies on the segment between those two, each of
    them lies between two prefixes or their complements, and cost is concave along segments. *)

From Puretree Require Export Boundary.

Definition assignment (w : nat -> R) : Prop := forall i, 0 <= w i <= 1.
Definition complement (w : nat -> R) : nat -> R := fun i => 1 - w i.
Definition prefix (p : nat) : nat -> R := fun i => if i <? p then 1 else 0.
Definition left_counts (m : nat) (T : table) (w : nat -> R) : vector :=
  fun j => sum m (fun i => w i * T i j).
Definition split_by (m : nat) (T : table) (w : nat -> R) : table :=
  binary (left_counts m T w) (left_counts m T (complement w)).

(** The first [p] levels and the fraction [t] of the next. *)
Definition partial_prefix (p : nat) (t : R) : nat -> R := mix t (prefix p) (prefix (S p)).

Lemma assignment_complement w : assignment w -> assignment (complement w).
Proof. intros H i. specialize (H i). unfold complement. lra. Qed.

Lemma assignment_prefix p : assignment (prefix p).
Proof. intros i. unfold prefix. destruct (i <? p); lra. Qed.

Lemma assignment_partial_prefix p t : 0 <= t <= 1 -> assignment (partial_prefix p t).
Proof.
  intros Ht i. unfold partial_prefix, mix, add, scale.
  pose proof (assignment_prefix p i). pose proof (assignment_prefix (S p) i). split; nra.
Qed.

Lemma left_counts_complement m T w j :
  left_counts m T (complement w) j = parent m T j - left_counts m T w j.
Proof.
  unfold left_counts, parent, complement. rewrite <- sum_minus. apply sum_ext. intros. lra.
Qed.

Lemma left_counts_mix m T t u v j :
  left_counts m T (mix t u v) j = (1 - t) * left_counts m T u j + t * left_counts m T v j.
Proof.
  unfold left_counts, mix, add, scale. rewrite <- !sum_scale, <- sum_plus. apply sum_ext. intros.
  lra.
Qed.

Lemma parent_split_by m T w : parent 2 (split_by m T w) = parent m T.
Proof.
  unfold split_by. rewrite parent_binary. extensionality j. unfold add.
  rewrite left_counts_complement. lra.
Qed.

Lemma convex_combination x y z : x <= y <= z -> exists t, 0 <= t <= 1 /\ y = (1 - t) * x + t * z.
Proof.
  intros H. destruct (Req_dec x z); [exists 0; lra |]. exists ((y - x) / (z - x)).
  assert ((y - x) / (z - x) * (z - x) = y - x) by (field; lra).
  assert (0 < z - x) by lra. repeat split; nra.
Qed.

Lemma discrete_intermediate_value (f : nat -> R) y n :
  f O <= y <= f (S n) -> exists p, (p <= n)%nat /\ f p <= y <= f (S p).
Proof.
  induction n; intros H; [eauto |]. destruct (Rle_dec y (f (S n))).
  - destruct IHn as (p & ? & ?); [lra | eauto].
  - exists (S n). split; [easy | lra].
Qed.

Section Levels.
  Variables (phi : vector -> R) (m : nat) (T : table).
  Hypotheses (Hphi : concave 2 phi) (HT : counts m 2 T) (Hm : (2 <= m)%nat).
  Hypothesis Hpresent : forall i, (i < m)%nat -> 0 < sizes 2 T i.
  Let probability i := T i 1%nat / sizes 2 T i.
  Hypothesis Hsorted : forall i j, (i <= j < m)%nat -> probability i <= probability j.

  Let size w := left_counts m T w 0%nat + left_counts m T w 1%nat.
  Let split_cost w := cost 2 2 phi (split_by m T w).
  Let dominated w := exists p, (p <= m)%nat /\ split_cost (prefix p) <= split_cost w.

  Lemma left_counts_nonneg w : assignment w -> nonneg 2 (left_counts m T w).
  Proof.
    intros Hw j Hj. apply sum_nonneg. intros i Hi. apply Rmult_le_pos; [apply Hw | now apply HT].
  Qed.

  Lemma dominated_between w u v t : assignment u -> assignment v -> 0 <= t <= 1 ->
    (forall j, (j < 2)%nat ->
      left_counts m T w j = (1 - t) * left_counts m T u j + t * left_counts m T v j) ->
    dominated u -> dominated v -> dominated w.
  Proof.
    intros Hu Hv Ht Hline (p & Hp & Hpu) (q & Hq & Hqv).
    assert ((1 - t) * split_cost u + t * split_cost v <= split_cost w).
    { unfold split_cost, split_by. rewrite !cost_binary.
      rewrite (mass_ext 2 phi (left_counts m T w) (mix t (left_counts m T u) (left_counts m T v))
        Hline).
      rewrite (mass_ext 2 phi (left_counts m T (complement w))
        (mix t (left_counts m T (complement u)) (left_counts m T (complement v)))).
      - pose proof (mass_concave 2 phi _ _ t Hphi (left_counts_nonneg u Hu)
          (left_counts_nonneg v Hv) Ht).
        pose proof (mass_concave 2 phi _ _ t Hphi
          (left_counts_nonneg _ (assignment_complement u Hu))
          (left_counts_nonneg _ (assignment_complement v Hv)) Ht). lra.
      - intros j Hj. unfold mix, add, scale. rewrite !left_counts_complement, Hline by easy. lra. }
    destruct (Rle_dec (split_cost u) (split_cost v)); [exists p | exists q]; (split; [easy | nra]).
  Qed.

  Lemma dominated_complement w : dominated w -> dominated (complement w).
  Proof.
    intros (p & Hp & H). exists p. split; [easy |]. unfold split_cost, split_by in *.
    replace (complement (complement w)) with w by (extensionality i; unfold complement; lra).
    rewrite !cost_binary in *. lra.
  Qed.

  Lemma partial_prefix_of_size w : assignment w ->
    exists p t, (p < m)%nat /\ 0 <= t <= 1 /\ size (partial_prefix p t) = size w.
  Proof.
    intros Hw. destruct (discrete_intermediate_value (fun p => size (prefix p)) (size w) (m - 1))
      as (p & Hp & Hsize).
    - split; apply Rplus_le_compat; apply sum_le; intros i Hi;
        (apply Rmult_le_compat_r; [apply HT; lia |]); unfold prefix;
        try apply Hw; (destruct (Nat.ltb_spec i (S (m - 1))); [apply Hw | lia]).
    - destruct (convex_combination _ _ _ Hsize) as (t & Ht & ->). exists p, t.
      repeat split; [lia | lra .. |]. unfold size, partial_prefix. rewrite !left_counts_mix. lra.
  Qed.

  (** Any other assignment of that size replaces levels of lower probability by higher ones. *)
  Lemma partial_prefix_minimal w p t :
    assignment w -> (p < m)%nat -> size (partial_prefix p t) = size w ->
    left_counts m T (partial_prefix p t) 1%nat <= left_counts m T w 1%nat.
  Proof.
    intros Hw Hp Hsize.
    assert (forall u, left_counts m T u 1%nat - probability p * size u =
              sum m (fun i => u i * (sizes 2 T i * (probability i - probability p)))) as Hexcess.
    { intros u. unfold size, left_counts. rewrite <- sum_plus, <- sum_scale, <- sum_minus.
      apply sum_ext. intros i Hi. specialize (Hpresent i Hi). generalize (probability p). intros s.
      unfold probability, sizes in *. simpl in *. field. lra. }
    enough (left_counts m T (partial_prefix p t) 1%nat - probability p * size (partial_prefix p t)
            <= left_counts m T w 1%nat - probability p * size w) by nra.
    rewrite !Hexcess. apply sum_le. intros i Hi. specialize (Hpresent i Hi). specialize (Hw i).
    unfold partial_prefix, mix, add, scale, prefix.
    destruct (Nat.ltb_spec i p), (Nat.ltb_spec i (S p)).
    - pose proof (Hsorted i p ltac:(lia)).
      assert (sizes 2 T i * (probability i - probability p) <= 0); nra.
    - lia.
    - replace i with p by lia. lra.
    - pose proof (Hsorted p i ltac:(lia)).
      assert (0 <= sizes 2 T i * (probability i - probability p)); nra.
  Qed.

  Lemma dominated_below w : assignment w ->
    exists u, assignment u /\ dominated u /\ size u = size w /\
      left_counts m T u 1%nat <= left_counts m T w 1%nat.
  Proof.
    intros Hw. destruct (partial_prefix_of_size w Hw) as (p & t & Hp & Ht & Hsize).
    exists (partial_prefix p t).
    split; [| split]; auto using assignment_partial_prefix, partial_prefix_minimal.
    apply (dominated_between _ (prefix p) (prefix (S p)) t); auto using assignment_prefix.
    - intros. apply left_counts_mix.
    - exists p. split; [lia | lra].
    - exists (S p). split; [lia | lra].
  Qed.

  Lemma every_assignment_dominated w : assignment w -> dominated w.
  Proof.
    intros Hw. destruct (dominated_below w Hw) as (u & Hu & Mu & Su & Lu).
    destruct (dominated_below _ (assignment_complement w Hw)) as (v & Hv & Mv & Sv & Lv).
    unfold size in Su, Sv. rewrite !left_counts_complement in *.
    destruct (convex_combination (left_counts m T u 1%nat) (left_counts m T w 1%nat)
      (left_counts m T (complement v) 1%nat))
      as (t & Ht & Hline); [rewrite left_counts_complement; lra |].
    apply (dominated_between w u (complement v) t);
      auto using assignment_complement, dominated_complement.
    intros [| [|]] Hj; [rewrite left_counts_complement in *; nra | easy | lia].
  Qed.

  (** The empty prefix and the full one do not split, so no proper prefix costs more. *)
  Lemma trivial_prefix p : p = O \/ p = m -> split_cost (prefix 1) <= split_cost (prefix p).
  Proof.
    intros Hp. eapply Rle_trans.
    - apply cost_le_parent; [easy |].
      intros [|] _; apply left_counts_nonneg; auto using assignment_prefix, assignment_complement.
    - rewrite parent_split_by. unfold split_cost, split_by. rewrite cost_binary.
      assert (exists c, forall i, (i < m)%nat -> prefix p i = c) as [c Hc].
      { destruct Hp as [-> | ->]; [now exists 0 | exists 1]. intros i Hi. unfold prefix.
        now destruct (Nat.ltb_spec i m); [| lia]. }
      rewrite (mass_ext 2 phi (left_counts m T (prefix p)) (scale c (parent m T))),
        (mass_ext 2 phi (left_counts m T (complement _)) (scale (1 - c) (parent m T))),
        !mass_scale; [lra | |];
        intros j _; unfold scale, parent, left_counts, complement; rewrite <- sum_scale;
        apply sum_ext; intros i Hi; now rewrite Hc.
  Qed.

  Theorem best_subset_is_a_prefix w : assignment w ->
    exists p, (0 < p < m)%nat /\
      gain 2 2 phi (split_by m T w) <= gain 2 2 phi (split_by m T (prefix p)).
  Proof.
    intros Hw. assert (exists p, (0 < p < m)%nat /\ split_cost (prefix p) <= split_cost w)
      as (p & Hp & H).
    { destruct (every_assignment_dominated w Hw) as (p & Hp & H).
      assert ((0 < p < m)%nat \/ p = O \/ p = m) as [| Htrivial] by lia; [eauto |].
      exists 1%nat. pose proof (trivial_prefix p Htrivial). split; [lia | lra]. }
    exists p. split; [easy |].
    apply gain_le_iff_cost; [intros; now rewrite !parent_split_by | | easy].
    rewrite <- sum_parent, parent_split_by, sum_parent.
    apply (Rlt_le_trans _ (sizes 2 T O)); [apply Hpresent | apply term_le_sum];
      auto using sizes_nonneg; lia.
  Qed.
End Levels.
